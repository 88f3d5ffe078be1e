package tashih.server;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import tashih.FakeServer;
import tashih.data.Json;
import tashih.data.PrivateFiles;

public class LinkTest {
    @Rule public final FakeServer server = new FakeServer();
    @Rule public final TemporaryFolder folder = new TemporaryFolder();

    private Path home() {
        return folder.getRoot().toPath();
    }

    private Link link(Settings settings) {
        return new Link(settings, new LocalServer(home(), home().toString()));
    }

    private static Trouble failing(Link link) {
        return assertThrows(Trouble.class, () -> link.get(new Desk(link.id(), "tr", "en", null), "memories"));
    }

    @Test
    public void aProgramThatHasTakenOverThePortGetsNeitherTokenNorText() throws IOException {
        PrivateFiles.write(home().resolve("token"), "owner");
        PrivateFiles.write(home().resolve("servers/1.address"), server.address());
        assertEquals("The server is not running", failing(link(Settings.local(false))).getMessage());
        Server onceFound = new Server(server.address(), "owner", true);
        assertThrows(IOException.class, () -> onceFound.call("translate", "{}".getBytes(), 60_000));
        assertEquals(2, server.requests("health").size());
        assertEquals(2, server.requests.size());
        server.requests.forEach(request -> assertNull(request.text("authorization")));
    }

    @Test
    public void aTypedAddressGetsItsOwnTokenAndNoOtherServersText() throws IOException {
        PrivateFiles.write(home().resolve("token"), "owner");
        Link link = link(server.settings());
        link.get(new Desk(link.id(), "tr", "en", null), "memories");
        assertThrows(Trouble.class,
                () -> link.post(new Desk("local:x", "tr", "en", "a"), "translate", new Json()));
        assertEquals(1, server.requests.size());
        assertEquals("Bearer secret", server.requests.get(0).text("authorization"));
    }

    @Test
    public void aRedirectIsNotFollowedAndAProxysErrorIsAnOutage() throws IOException {
        server.failureBody = "{\"message\": \"no route\"}";
        for (int status : new int[] {302, 404, 502}) {
            server.failure = status;
            assertFalse(failing(link(server.settings())).isRefusal());
        }
        assertTrue(server.requests("elsewhere").isEmpty());
        server.failure = 401;
        assertEquals("The server does not accept the token", failing(link(server.settings())).getMessage());
    }

    @Test
    public void afterARetryAfterOnlyThatKindOfRequestRests() throws IOException {
        Link link = link(server.settings());
        Desk desk = new Desk(link.id(), "tr", "en", "a");
        Json wanted = new Json().with("segments", Arrays.asList(new Json().with("text", "Bir")));
        Json ahead = Json.parse(wanted.toString()).with("prefetch", true);
        server.tooMuch = request -> request.flag("prefetch");
        server.retryAfter = "999999";
        for (int attempt = 0; attempt < 3; attempt++) {
            Trouble met = assertThrows(Trouble.class, () -> link.post(desk, "translate", ahead));
            assertTrue(met.isBusy() && !met.isRefusal() && met.restMillis() <= 90_000);
        }
        assertEquals(1, server.requests.size());
        link.post(desk, "translate", wanted);
        link.post(desk, "post-edits", new Json());
        assertEquals(3, server.requests.size());
    }

    @Test
    public void aProxysLimitOfRateIsBusinessAsUsualButAFailingDatabaseIsTold() throws IOException {
        server.failure = 429;
        assertTrue(failing(link(server.settings())).isBusy());
        server.failure = 503;
        server.failureBody = "{\"message\": \"the disk is full\", \"detail\": {}}";
        assertEquals("the disk is full", failing(link(server.settings())).getMessage());
    }

    @Test
    public void aServerThatCannotStartSaysWhyAndIsNotStartedAgainAtOnce() throws Exception {
        String script = "echo started >> starts; echo \"tashih: $TASHIH_MODEL is full\" >&2";
        Json launch = new Json().with("command", Arrays.asList("sh", "-c", script));
        launch.with("environment", new Json().with("TASHIH_MODEL", "the disk"));
        PrivateFiles.write(home().resolve("launch.json"), launch);
        Link link = link(Settings.local(true));
        FakeServer.await(() -> !Link.isStarting(failing(link).getMessage()));
        assertEquals("The server has stopped: the disk is full", failing(link).getMessage());
        assertEquals("started", PrivateFiles.read(home().resolve("starts")));
    }

    @Test
    public void addressesAsTheyAreTyped() throws Trouble {
        for (String typed :
                Arrays.asList(" MT.Office:8642 ", "HTTP://mt.office:8642/", "mt.office:8642/docs")) {
            assertEquals("http://mt.office:8642", Settings.remote(typed, " t\n").address);
        }
        for (String typed : Arrays.asList("", "ftp://a", "a b", "a:99999")) {
            assertThrows(Trouble.class, () -> Settings.remote(typed, "t"));
        }
        assertThrows(Trouble.class, () -> Settings.remote("a", "two\nlines"));
    }
}
