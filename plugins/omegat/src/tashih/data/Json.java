package tashih.data;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A JSON object. Plugins share a class loader, so no library can be bundled. */
public final class Json {
    private final Map<String, Object> fields = new LinkedHashMap<>();

    public static Json parse(String text) throws IOException {
        return new JsonParser(text).document();
    }

    /** The value is a string, number, boolean, object or list of these. Null is left out. */
    public Json with(String name, Object value) {
        if (value != null) {
            fields.put(name, value);
        }
        return this;
    }

    public Set<String> names() {
        return fields.keySet();
    }

    /** Null where the field is missing or of another type. So are the other getters, or empty or false. */
    public String text(String name) {
        return as(String.class, fields.get(name));
    }

    public Double number(String name) {
        Number number = as(Number.class, fields.get(name));
        return number == null ? null : number.doubleValue();
    }

    public boolean flag(String name) {
        return Boolean.TRUE.equals(fields.get(name));
    }

    public Json object(String name) {
        Json object = as(Json.class, fields.get(name));
        return object == null ? new Json() : object;
    }

    public <T> List<T> list(String name, Class<T> type) {
        List<?> items = as(List.class, fields.get(name));
        List<T> typed = new ArrayList<>();
        for (Object item : items == null ? Collections.emptyList() : items) {
            if (type.isInstance(item)) {
                typed.add(type.cast(item));
            }
        }
        return typed;
    }

    /** A list with one answer for each of so many questions. */
    public <T> List<T> answers(String name, Class<T> type, int count) throws IOException {
        List<T> answers = list(name, type);
        if (answers.size() != count) {
            throw new IOException("The answer lacks its " + name);
        }
        return answers;
    }

    @Override
    public String toString() {
        StringBuilder out = new StringBuilder();
        write(this, out);
        return out.toString();
    }

    private static <T> T as(Class<T> type, Object value) {
        return type.isInstance(value) ? type.cast(value) : null;
    }

    private static void write(Object value, StringBuilder out) {
        String comma = "";
        if (value instanceof Json) {
            out.append('{');
            for (Map.Entry<String, Object> field : ((Json) value).fields.entrySet()) {
                quote(field.getKey(), out.append(comma));
                write(field.getValue(), out.append(':'));
                comma = ",";
            }
            out.append('}');
        } else if (value instanceof List) {
            out.append('[');
            for (Object item : (List<?>) value) {
                write(item, out.append(comma));
                comma = ",";
            }
            out.append(']');
        } else if (value instanceof String) {
            quote((String) value, out);
        } else {
            out.append(value);
        }
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || Character.isSurrogate(letter)) {
                out.append(String.format(Locale.ROOT, "\\u%04x", (int) letter));
            } else {
                out.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
            }
        }
        out.append('"');
    }
}
