package tashih.outbox;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import tashih.FakeServer;
import tashih.data.Json;
import tashih.data.PrivateFiles;
import tashih.server.Desk;
import tashih.server.Link;

public class CourierTest {
    @Rule public final FakeServer server = new FakeServer();
    @Rule public final TemporaryFolder temporary = new TemporaryFolder();
    private Path folder;
    private Outbox outbox;
    private Courier courier;

    @Before
    public void restart() throws IOException {
        Link link = new Link(server.settings(), null);
        folder = temporary.getRoot().toPath().resolve("outbox");
        outbox = new Outbox(folder);
        courier = new Courier(outbox, () -> link);
    }

    private void add(String memory, String... ids) {
        for (String id : ids) {
            Desk desk = new Desk(server.address(), "tr", "en", memory);
            outbox.release(outbox.hold(new Letter(desk, new Json().with("id", id))));
        }
    }

    private String delivered() throws InterruptedException {
        courier.flush(120_000);
        return server.stored.stream().map(edit -> edit.text("id")).collect(Collectors.joining());
    }

    @Test
    public void editsOutliveAnOutageAndARestartInOrder() throws Exception {
        server.failure = 502;
        add("m", "c", "b", "a");
        assertEquals("", delivered());
        assertEquals("The server is not answering", courier.trouble());
        server.failure = 0;
        restart();
        assertEquals("cba", delivered());
        restart();
        assertEquals("cba", delivered());
        assertNull(courier.trouble());
    }

    @Test
    public void aRefusedEditIsKeptAsideAndBlocksNoOther() throws Exception {
        server.refused = edit -> edit.text("id").equals("b");
        add("m", "a", "b", "c");
        assertEquals("ac", delivered());
        assertEquals(1, outbox.refused());
        assertEquals("Too long", outbox.lastRefusal());
        server.refused = edit -> false;
        outbox.retryRefused();
        assertEquals("acb", delivered());
        assertEquals(0, outbox.refused());
    }

    @Test
    public void anEditThatTheUserMayNotSendIsKeptAsideToo() throws Exception {
        server.failureBody = "{\"message\": \"Ask an admin\", \"detail\": {}}";
        server.failure = 403;
        add("read only", "a");
        assertEquals("", delivered());
        assertEquals("Ask an admin", outbox.lastRefusal());
        assertNull(courier.trouble());
    }

    @Test
    public void eachGoesToItsOwnMemoryAndServer() throws Exception {
        add("one", "a");
        add("two", "b");
        Desk elsewhere = new Desk("local:elsewhere", "tr", "en", "one");
        outbox.release(outbox.hold(new Letter(elsewhere, new Json().with("id", "c"))));
        assertEquals("ab", delivered());
        assertEquals("two", server.requests.get(1).text("memory"));
        assertEquals(1, outbox.waiting().size());
    }

    @Test
    public void version1IsReadALaterOneLeftAndADamagedOneKeptAside() throws Exception {
        String rest = ", \"server\": \"" + server.address() + "\", \"source_lang\": \"tr\", "
                + "\"target_lang\": \"en\", \"memory\": \"m\", \"edit\": {\"id\": \"a\"}}";
        PrivateFiles.write(folder.resolve("1.json"), "{\"version\": 1, \"ser");
        PrivateFiles.write(folder.resolve("2.json"), "{\"version\": 2" + rest);
        PrivateFiles.write(folder.resolve("3.json"), "{\"version\": 1" + rest);
        assertEquals("a", delivered());
        assertTrue(Files.exists(folder.resolve("2.json")));
        assertTrue(Files.exists(folder.resolve("refused/1.json")));
    }

    @Test
    public void whatCannotBeWrittenIsReportedAndStillSent() throws Exception {
        Files.createFile(folder);
        add("m", "a");
        assertTrue(outbox.isUnwritable());
        assertEquals("a", delivered());
        assertFalse(outbox.isUnwritable());
    }
}
