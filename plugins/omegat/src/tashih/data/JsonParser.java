package tashih.data;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

final class JsonParser {
    private static final int DEEPEST = 50;

    private final String text;
    private int at;

    JsonParser(String text) {
        this.text = text;
    }

    Json document() throws IOException {
        try {
            takes("\ufeff");
            expect("{");
            Json object = object(0);
            if (text.substring(at).trim().isEmpty()) {
                return object;
            }
        } catch (IndexOutOfBoundsException | NumberFormatException cutShort) {
            throw malformed();
        }
        throw malformed();
    }

    private Object value(int depth) throws IOException {
        if (depth > DEEPEST) {
            throw malformed();
        } else if (takes("{")) {
            return object(depth);
        } else if (takes("[")) {
            return list(depth);
        } else if (takes("\"")) {
            return string();
        } else if (takes("true")) {
            return true;
        } else if (takes("false")) {
            return false;
        }
        return takes("null") ? null : number();
    }

    private Json object(int depth) throws IOException {
        Json object = new Json();
        for (String comma = ""; !takes("}"); comma = ",") {
            expect(comma);
            expect("\"");
            String name = string();
            expect(":");
            object.with(name, value(depth + 1));
        }
        return object;
    }

    private List<Object> list(int depth) throws IOException {
        List<Object> items = new ArrayList<>();
        for (String comma = ""; !takes("]"); comma = ",") {
            expect(comma);
            items.add(value(depth + 1));
        }
        return items;
    }

    private String string() {
        StringBuilder read = new StringBuilder();
        for (char letter = text.charAt(at++); letter != '"'; letter = text.charAt(at++)) {
            read.append(letter == '\\' ? escaped(text.charAt(at++)) : letter);
        }
        return read.toString();
    }

    private char escaped(char code) {
        if (code == 'u') {
            at += 4;
            return (char) Integer.parseInt(text.substring(at - 4, at), 16);
        }
        return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(code));
    }

    private Double number() {
        int start = at;
        while ("+-.0123456789eE".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return Double.valueOf(text.substring(start, at));
    }

    private boolean takes(String token) {
        while (text.charAt(at) <= ' ') {
            at++;
        }
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private void expect(String token) throws IOException {
        if (!takes(token)) {
            throw malformed();
        }
    }

    private IOException malformed() {
        return new IOException("Not JSON at character " + at);
    }
}
