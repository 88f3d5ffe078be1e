package tashih.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import tashih.data.Json;

/** The way to the server that one set of settings names. Every request passes here. */
public final class Link {
    private static final int ANSWER_MILLIS = 60_000;
    private static final int IMPORT_MILLIS = 3_600_000;

    public final Settings settings;
    private final LocalServer local;
    /** The latest for each kind of request. */
    private final Map<String, Trouble> troubles = new ConcurrentHashMap<>();
    private volatile Server found;

    public Link(Settings settings, LocalServer local) {
        this.settings = settings;
        this.local = local;
    }

    /** Tells servers apart. That of this computer stays the same whatever its port. */
    public String id() {
        return settings.isLocal() ? local.id() : settings.address;
    }

    public static boolean isStarting(String trouble) {
        return LocalServer.STARTING.equals(trouble);
    }

    public Json post(Desk desk, String route, Json body) throws Trouble {
        String kind = body.flag("prefetch") ? "prefetch" : route;
        return call(desk, kind, route, null, body.toString().getBytes(UTF_8), ANSWER_MILLIS);
    }

    public Json get(Desk desk, String route) throws Trouble {
        return call(desk, route, route, desk.request(), null, ANSWER_MILLIS);
    }

    public Json upload(Desk desk, String name, byte[] gzippedTmx) throws Trouble {
        return call(desk, "imports", "imports", desk.request().with("name", name), gzippedTmx, IMPORT_MILLIS);
    }

    /** Until a Retry-After has passed, a request of the same kind gets the same answer and is not sent. */
    private Json call(Desk desk, String kind, String route, Json query, byte[] body, int millis)
            throws Trouble {
        if (!desk.server.equals(id())) {
            throw new Trouble("The server has been changed");
        }
        Trouble latest = troubles.get(kind);
        if (latest != null && latest.restMillis() > 0) {
            throw latest;
        }
        try {
            return server().call(query == null ? route : route + encoded(query), body, millis);
        } catch (IOException failure) {
            Trouble trouble = Trouble.of(failure);
            troubles.put(kind, trouble);
            if (trouble.status == 0) {
                found = null;
            }
            throw trouble;
        }
    }

    private Server server() throws IOException {
        Server server = found;
        if (server == null) {
            server = settings.isLocal()
                    ? local.find(settings.start)
                    : new Server(settings.address, settings.token, false);
            found = server;
        }
        return server;
    }

    private static String encoded(Json query) throws IOException {
        StringJoiner fields = new StringJoiner("&", "?", "");
        for (String name : query.names()) {
            if (query.text(name) != null) {
                fields.add(name + "=" + URLEncoder.encode(query.text(name), "UTF-8"));
            }
        }
        return fields.toString();
    }
}
