package tashih.server;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** A failure with a message for the translator. */
public final class Trouble extends IOException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_REST_SECONDS = 60;
    public static final String BUSY = "The server is busy";

    /** Of the server's own answer; 0 where there was none. */
    public final int status;
    private long retryAt = System.nanoTime();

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

    /** Nothing is wrong: the server has more to do than it can, and has said when to ask again. */
    public boolean isBusy() {
        return BUSY.equals(getMessage());
    }

    /** What is left of the time in which the server does not want such a request again. */
    public long restMillis() {
        return Math.max(0, TimeUnit.NANOSECONDS.toMillis(retryAt - System.nanoTime()));
    }

    /** Up to half as long again, so that those who were refused together do not come back together. */
    Trouble resting(int seconds) {
        double millis = 1000 * Math.min(seconds, LONGEST_REST_SECONDS) * (1 + Math.random() / 2);
        retryAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos((long) millis);
        return this;
    }

    /** Whether it is this request that the server will not take, so that waiting cannot help. */
    public boolean isRefusal() {
        return Arrays.asList(400, 403, 404, 409, 413, 422, 500).contains(status);
    }
}
