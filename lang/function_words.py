"""Words of grammar, with which no term begins or ends. Spelt as `lang.inflection.spelling` gives them."""

_LISTS = {
    "de": """
        aber als also am an auch auf aus bei beim bis da damit dann das dass dem den denen der deren des
        dessen die dies diese diesem diesen dieser dieses doch durch ein eine einem einen einer eines er es
        für gegen haben hat hatte hatten ihm ihn ihnen ihr ihre ihrem ihren ihrer ihres im in ins ist kann
        können man mit nach nicht noch nur ob oder ohne sein seine seinem seinen seiner seines sich sie sind
        so sowie über um und unter vom von vor war waren während wenn werden wie wir wird worden wurde
        wurden zu zum zur zwischen
    """,
    "en": """
        a about after all also an and any are as at be been before being between both but by can could did
        do does during each for from had has have he her his how i if in into is it its may more most no not
        of on only or other our she should so some such than that the their them then there these they this
        those through to under up was we were what when where whether which while who will with within would
        you your
    """,
    "fr": """
        à au aux avec ce ces cette d dans de des du elle en est et il l la le les leur mais ne ou par pas
        pour qu que qui sa se ses son sont sur un une
    """,
    "tr": """
        ama ancak arasında ait bazı bir bu bunlar bunu bunun çok da daha de değil en gibi göre hem her için
        ile ise iken kadar ki mi ne o olan olarak olduğu olup sonra şu tüm üzere var vardır ve veya ya yok
    """,
}
_FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}


def is_function_word(spelt: str, language: str) -> bool:
    """In a language without a list, any word of one or two letters."""
    return spelt in _FUNCTION_WORDS[language] if language in _FUNCTION_WORDS else len(spelt) < 3
