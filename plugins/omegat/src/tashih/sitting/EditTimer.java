package tashih.sitting;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Time spent on a segment. A minute without a key or a click is a break, and none of it counts. */
final class EditTimer {
    private static final long BREAK_NANOS = TimeUnit.SECONDS.toNanos(60);

    private final LongSupplier clock;
    private long last;
    private long spent;

    EditTimer(LongSupplier nanos) {
        clock = nanos;
        last = clock.getAsLong();
    }

    synchronized void touch() {
        long now = clock.getAsLong();
        spent += now - last < BREAK_NANOS ? now - last : 0;
        last = now;
    }

    synchronized double seconds() {
        touch();
        return TimeUnit.NANOSECONDS.toMillis(spent) / 1000.0;
    }

    /** Once the time has been sent, so that it is not counted twice. */
    synchronized void reset() {
        spent = 0;
    }
}
