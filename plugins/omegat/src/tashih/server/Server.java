package tashih.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.security.GeneralSecurityException;
import java.util.Locale;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tashih.data.Json;

/** One address with its token. */
final class Server {
    private static final int CONNECT_MILLIS = 5_000;
    private static final int PROOF_MILLIS = 20_000;
    private static final String RETRY_AFTER = "Retry-After";

    private final String address;
    private final String token;
    private final boolean local;

    Server(String address, String token, boolean local) {
        this.address = address;
        this.token = token;
        this.local = local;
    }

    /** Without a body it is a GET. */
    Json call(String route, byte[] body, int millis) throws IOException {
        // Any program can take over a local port, at any moment, from a server that has died.
        if (local) {
            demandProof();
        }
        HttpURLConnection connection = open(route, millis);
        connection.setRequestProperty("Authorization", "Bearer " + token);
        if (body != null) {
            connection.setDoOutput(true);
            connection.setRequestProperty("Content-Type", "application/json");
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
        }
        return answer(connection);
    }

    void demandProof() throws IOException {
        String challenge = UUID.randomUUID().toString();
        String proof = answer(open("health?challenge=" + challenge, PROOF_MILLIS)).text("proof");
        if (!signed("tashih " + address + " " + challenge).equals(proof)) {
            throw new IOException("Another program has this address");
        }
    }

    private HttpURLConnection open(String route, int millis) throws IOException {
        URL url = new URL(address + "/api/v1/" + route);
        HttpURLConnection connection =
                (HttpURLConnection) (local ? url.openConnection(Proxy.NO_PROXY) : url.openConnection());
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(CONNECT_MILLIS);
        connection.setReadTimeout(millis);
        return connection;
    }

    private static Json answer(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            byte[] chunk = new byte[8192];
            for (int size; in != null && (size = in.read(chunk)) > 0; ) {
                body.write(chunk, 0, size);
            }
        }
        if (status == 401) {
            throw new Trouble("The server does not accept the token", status);
        }
        // A proxy may limit the rate, and says so in words of its own.
        if (status == 429) {
            throw new Trouble(Trouble.BUSY, status).resting(connection.getHeaderFieldInt(RETRY_AFTER, 2));
        }
        Json answer = Json.parse(new String(body.toByteArray(), UTF_8));
        if (status < 300) {
            return answer;
        }
        // What a proxy says of a server that is down is no verdict on the request.
        if (answer.text("message") == null || !answer.names().contains("detail")) {
            throw new IOException("HTTP " + status);
        }
        String message = answer.object("detail").flag("busy") ? Trouble.BUSY : answer.text("message");
        throw new Trouble(message, status).resting(connection.getHeaderFieldInt(RETRY_AFTER, 0));
    }

    private String signed(String message) throws IOException {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(token.getBytes(UTF_8), "HmacSHA256"));
            return String.format(
                    Locale.ROOT, "%064x", new BigInteger(1, mac.doFinal(message.getBytes(UTF_8))));
        } catch (GeneralSecurityException | IllegalArgumentException unusableToken) {
            throw new IOException(unusableToken);
        }
    }
}
