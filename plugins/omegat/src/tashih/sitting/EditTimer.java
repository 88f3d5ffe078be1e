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

    /** Since the last call, so that a segment saved half-way is not timed twice. */
    synchronized double takeSeconds() {
        touch();
        double seconds = TimeUnit.NANOSECONDS.toMillis(spent) / 1000.0;
        spent = 0;
        return seconds;
    }
}
