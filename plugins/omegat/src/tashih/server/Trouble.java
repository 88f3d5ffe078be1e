package tashih.server;

import java.io.IOException;
import java.util.Arrays;

/** A failure with a message for the translator. */
public final class Trouble extends IOException {
    private static final long serialVersionUID = 1;

    /** Of the server's own answer; 0 where there was none. */
    public final int status;

    public Trouble(String message) {
        this(message, 0);
    }

    Trouble(String message, int status) {
        super(message);
        this.status = status;
    }

    public static Trouble of(IOException cause) {
        return cause instanceof Trouble ? (Trouble) cause : new Trouble("The server is not answering");
    }

    /** Whether it is this request that the server will not take, so that waiting cannot help. */
    public boolean isRefusal() {
        return Arrays.asList(400, 403, 404, 409, 413, 422, 500).contains(status);
    }
}
