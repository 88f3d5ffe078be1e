package tashih.data;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import org.junit.Test;

public class JsonTest {
    @Test
    public void anyTextComesBackAsItWas() throws IOException {
        String text = " Işık \"a\\b\" <b0>\n\t\0 \ud83d\ude00 \ud800";
        Json read = Json.parse(new Json().with("a", Arrays.asList(text)).with("n", 1.5).toString());
        assertEquals(Arrays.asList(text), read.list("a", String.class));
        assertEquals(1.5, read.number("n"), 0);
    }

    @Test
    public void readsWhatOthersWrite() throws IOException {
        Json read = Json.parse(
                "\ufeff {\r\n \"a\" : \"\\u0131\\/\\n\", \"b\": null, \"c\": -1E2, \"d\": [ ] }\n");
        assertEquals("ı/\n", read.text("a"));
        assertNull(read.text("b"));
        assertEquals(-100, read.number("c"), 0);
    }

    @Test
    public void refusesWhatIsNotWhole() {
        String deep = "{\"a\":" + String.join("", Collections.nCopies(100_000, "["));
        for (String text :
                Arrays.asList("", "[]", "{\"a\":\"b", "{\"a\":1,}", "{} x", "{\"a\":\"\\x\"}", deep)) {
            assertThrows(IOException.class, () -> Json.parse(text));
        }
    }
}
