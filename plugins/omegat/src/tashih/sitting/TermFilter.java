package tashih.sitting;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import tashih.data.Json;

/**
 * Picks the glossary's terms that may stand in a source. It errs towards sending: the server, which knows
 * the language's endings, decides.
 */
public final class TermFilter {
    private static final int MOST_TERMS = 200;
    private static final int LONGEST = 1000;
    private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
    private static final Pattern TAG = Pattern.compile("</?[a-zA-Z]+[0-9]+/?>");

    private final Map<String, String[]> beginnings = new ConcurrentHashMap<>();

    /** Each row is a term followed by its translations. */
    public List<Json> hits(String source, List<String[]> glossary) {
        String text = " " + String.join(" ", words(TAG.matcher(source).replaceAll("")));
        List<Json> terms = new ArrayList<>();
        for (String[] row : glossary) {
            String[] wanted = beginnings.computeIfAbsent(row[0], TermFilter::beginningsOf);
            if (wanted.length > 0 && Arrays.stream(wanted).allMatch(text::contains)) {
                Arrays.stream(row, 1, row.length)
                        .filter(TermFilter::fits)
                        .forEach(target -> terms.add(
                                new Json().with("source", row[0]).with("target", target)));
            }
        }
        terms.sort(Comparator.comparingInt(term -> -term.text("source").length()));
        return terms.subList(0, Math.min(terms.size(), MOST_TERMS));
    }

    /** An ending may change the last letters of a word: ölçek, ölçeğin; burun, burnu; study, studies. */
    private static String[] beginningsOf(String term) {
        return Arrays.stream(fits(term) ? words(term) : new String[0])
                .filter(word -> !word.isEmpty())
                .map(word -> word.substring(0, Math.max(Math.min(word.length(), 2), word.length() - 2)))
                .map(beginning -> isSpaced(beginning) ? " " + beginning : beginning)
                .toArray(String[]::new);
    }

    /** Below Thai, scripts put spaces between words. Long beginnings may also stand inside a compound. */
    private static boolean isSpaced(String beginning) {
        return beginning.length() < 4 && beginning.charAt(0) < '\u0e00';
    }

    private static boolean fits(String term) {
        return !term.trim().isEmpty() && term.length() <= LONGEST;
    }

    private static String[] words(String text) {
        String composed = Normalizer.normalize(text, Normalizer.Form.NFC);
        return GAP.split(composed.replace('İ', 'i').replace('ı', 'i').toLowerCase(Locale.ROOT));
    }
}
