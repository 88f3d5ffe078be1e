package tashih.project;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import tashih.sitting.Translation;

/** A project's translations as TMX. OmegaT's own file also has dropped segments and copies of the source. */
final class Tmx {
    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern NOT_XML =
            Pattern.compile("[^\\t\\n\\r\\x20-\\ud7ff\\ue000-\\ufffd\\x{10000}-\\x{10ffff}]");

    private Tmx() {}

    static String of(List<Translation> translations, String sourceLang, String targetLang) {
        // The tool's name tells the server that tags are written as text.
        StringBuilder out =
                new StringBuilder("<tmx version=\"1.4\"><header creationtool=\"OmegaT\" srclang=\"");
        out.append(escaped(sourceLang)).append("\"/><body>\n");
        Set<List<String>> written = new HashSet<>();
        for (Translation one : translations) {
            if (!one.isBlank() && !one.isCopy() && written.add(Arrays.asList(one.segment.source, one.text))) {
                String date = one.changedAt.getEpochSecond() == 0 ? "" : DATE.format(one.changedAt);
                out.append("<tu").append(attribute("changedate", date))
                        .append(attribute("changeid", one.author));
                out.append('>').append(variant(sourceLang, one.segment.source));
                out.append(variant(targetLang, one.text)).append("</tu>\n");
            }
        }
        return out.append("</body></tmx>\n").toString();
    }

    private static String variant(String language, String text) {
        return "<tuv" + attribute("xml:lang", language) + "><seg>" + escaped(text) + "</seg></tuv>";
    }

    private static String attribute(String name, String value) {
        return value == null || value.isEmpty() ? "" : " " + name + "=\"" + escaped(value) + "\"";
    }

    private static String escaped(String text) {
        String valid = NOT_XML.matcher(text).replaceAll(" ");
        return valid.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\"", "&quot;");
    }
}
