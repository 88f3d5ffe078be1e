package tashih;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.rules.ExternalResource;
import tashih.data.Json;
import tashih.server.Settings;

/** Answers as the server does, and fails on request. A translation is the source and the number of edits. */
public final class FakeServer extends ExternalResource {
    public final List<Json> stored = new CopyOnWriteArrayList<>();
    /** Each with its route and its Authorization header. */
    public final List<Json> requests = new CopyOnWriteArrayList<>();
    public volatile int failure;
    public volatile String failureBody = "<html>Bad gateway</html>";
    public volatile Predicate<Json> refused = edit -> false;
    public volatile Predicate<Json> tooMuch = request -> false;
    public volatile String retryAfter = "1";
    public volatile boolean stale;
    public volatile Json readiness = new Json().with("ready", true);
    private HttpServer server;

    public static void await(BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
        while (!condition.getAsBoolean()) {
            assertTrue("It never came true", System.nanoTime() < deadline);
            Thread.sleep(10);
        }
    }

    public String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public Settings settings() throws IOException {
        return Settings.remote(address(), "secret");
    }

    public List<Json> requests(String route) {
        return requests.stream().filter(one -> route.equals(one.text("route"))).collect(Collectors.toList());
    }

    @Override
    protected void before() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/api/v1/", this::handle);
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
    }

    @Override
    protected void after() {
        // The port stays taken to the end of the run, since a test's threads outlive it.
        failure = 502;
    }

    private void handle(HttpExchange exchange) throws IOException {
        Scanner body = new Scanner(exchange.getRequestBody(), "UTF-8").useDelimiter("\\A");
        Json request = body.hasNext() ? Json.parse(body.next()) : new Json();
        request.with("route", exchange.getRequestURI().getPath().substring("/api/v1/".length()));
        requests.add(request.with("authorization", exchange.getRequestHeaders().getFirst("Authorization")));
        if (failure != 0) {
            exchange.getResponseHeaders().set("Location", address() + "/api/v1/elsewhere");
            reply(exchange, failure, failureBody);
        } else if (tooMuch.test(request)) {
            exchange.getResponseHeaders().set("Retry-After", retryAfter);
            Json detail = new Json().with("busy", true);
            reply(exchange, 503, new Json().with("message", "busy").with("detail", detail));
        } else if (request.list("edits", Json.class).stream().anyMatch(refused)) {
            reply(exchange, 422, new Json().with("message", "Too long").with("detail", new Json()));
        } else {
            reply(exchange, 200, answer(request));
        }
    }

    private Json answer(Json request) {
        List<Json> segments = request.list("segments", Json.class);
        List<Json> edits = request.list("edits", Json.class);
        switch (request.text("route")) {
            case "prepare":
                return readiness;
            case "translate":
                Json asked = segments.get(0);
                String text = asked.text("prefix") == null
                        ? asked.text("text") + " after " + stored.size()
                        : asked.text("prefix") + "and so on";
                return new Json().with("stamp", "s").with("segments", segments.stream()
                        .map(one -> new Json().with("id", "shown").with("text", text).with("origin", "mt"))
                        .collect(Collectors.toList()));
            case "stale":
                return new Json().with("stamp", "s")
                        .with("stale", segments.stream().map(one -> stale).collect(Collectors.toList()));
            default:
                stored.addAll(edits);
                return new Json().with("name", request.text("name")).with("edits", edits);
        }
    }

    private static void reply(HttpExchange exchange, int status, Object body) throws IOException {
        byte[] bytes = body.toString().getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }
}
