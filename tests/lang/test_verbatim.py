import pytest

from lang.verbatim import find_verbatim


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "%-5lu rows, %.2f%% of %(a)s in ${dir}: {0:>3}", "%-5lu %.2f %% %(a)s ${dir} {0:>3}"),
        ("en", "%1 of %2$s and {{ user }}", "%1 %2$s {{ user }}"),
        ("en", "50% of all, 100%safe, $5 and $6", ""),
        ("en", "by $x^2$ and \\(a+b\\), as in~\\citep[p.~3]{a,b}.", "$x^2$ \\(a+b\\) ~\\citep[p.~3]{a,b}"),
        ("en", "an \\emph{open} one <br/>", "\\emph{ <br/>"),
        ("en", "(see https://a.org/b_(c)?d=1). Or me@a.org.", "https://a.org/b_(c)?d=1 me@a.org"),
        ("tr", "www.a.org'da ve doi:10.1000/x.1.", "www.a.org doi:10.1000/x.1"),
        ("tr", "%5 ve %10luk, %6sında, %12,5'i", ""),
        ("tr", "%5d ve %1$s, %s'in", "%5d %1$s %s"),
    ],
)
def test_what_is_found(language, text, expected):
    assert " ".join(item.text for item in find_verbatim(text, language)) == expected


def test_only_placeholders_without_a_name_or_number_keep_their_turn():
    found = find_verbatim("%s {} %1$s %1 {a} %(b)d %% $x$", "en")
    assert [item.text for item in found if item.keeps_its_turn] == ["%s", "{}"]
