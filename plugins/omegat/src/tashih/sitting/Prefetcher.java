package tashih.sitting;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import tashih.data.Background;
import tashih.server.Link;
import tashih.server.Trouble;

/** Keeps the model loaded and the next segments' suggestions at hand. None is given out unchecked. */
final class Prefetcher {
    private static final long CHECK_MILLIS = 5000;
    private static final long RETRY_MILLIS = 1000;
    /** A refusal may have cost the server an attempt to fetch a model. */
    private static final long REFUSED_MILLIS = 30_000;
    /** After a stale suggestion, so many checks must pass before more than the nearest is fetched again. */
    private static final int CHECKS_TO_TRUST = 4;

    final Questions questions;
    private final Map<Segment, Suggestion> held = new ConcurrentHashMap<>();
    private final AtomicInteger awaited = new AtomicInteger();
    private final AtomicInteger doubt = new AtomicInteger();
    private final Semaphore news = new Semaphore(0);
    private volatile List<Segment> wanted = Collections.emptyList();
    private volatile boolean ready;
    private volatile boolean closed;
    private volatile String progress;
    private volatile String trouble;

    Prefetcher(Questions questions) {
        this.questions = questions;
        Background.run("prefetch", this::work);
    }

    boolean isReady() {
        return ready;
    }

    String progress() {
        return progress;
    }

    String trouble() {
        return trouble;
    }

    void close() {
        closed = true;
        news.release();
    }

    /** For the open segment. Null if nothing current is held and it may not ask. */
    Suggestion take(Segment segment, boolean mayAsk, List<Segment> upcoming)
            throws Trouble, InterruptedException {
        boolean busy = false;
        awaited.incrementAndGet();
        try {
            Suggestion found = held.remove(segment);
            if (found != null && !isCurrent(found)) {
                found = null;
            }
            if (found == null && mayAsk) {
                found = questions.translate(segment, false);
            }
            if (found != null) {
                wanted = new CopyOnWriteArrayList<>(upcoming);
            }
            return found;
        } catch (IOException failure) {
            Trouble met = Trouble.of(failure);
            busy = met.isBusy();
            if (!busy && !met.isRefusal()) {
                ready = false;
            }
            throw met;
        } finally {
            awaited.decrementAndGet();
            if (!busy) {
                news.release();
            }
        }
    }

    private void work() {
        try {
            while (!closed) {
                long pause = step();
                if (ready) {
                    news.tryAcquire(pause, TimeUnit.MILLISECONDS);
                    news.drainPermits();
                } else {
                    Thread.sleep(pause);
                }
            }
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
        }
    }

    /** Says how long to rest. */
    private long step() throws InterruptedException {
        try {
            if (!ready) {
                progress = questions.prepare();
                trouble = null;
                ready = progress == null;
                return 0;
            }
            refill();
            return CHECK_MILLIS;
        } catch (IOException failure) {
            Trouble met = Trouble.of(failure);
            if (met.isBusy()) {
                return Math.max(met.restMillis(), RETRY_MILLIS);
            }
            ready = false;
            progress = Link.isStarting(met.getMessage()) ? met.getMessage() : null;
            trouble = progress == null ? met.getMessage() : null;
            return met.isRefusal() ? REFUSED_MILLIS : RETRY_MILLIS;
        }
    }

    /** One at a time and the nearest first; and none while the translator waits. */
    private void refill() throws IOException, InterruptedException {
        List<Segment> segments = wanted;
        if (awaited.get() > 0) {
            return;
        }
        held.keySet().retainAll(segments);
        // Only the nearest is kept fresh: colleagues' edits would overtake the others again and again.
        Suggestion next = segments.isEmpty() ? null : held.get(segments.get(0));
        if (next != null && !isCurrent(next)) {
            held.values().remove(next);
        }
        for (Segment segment : segments) {
            if (closed || awaited.get() > 0 || segments != wanted) {
                return;
            }
            try {
                if (!held.containsKey(segment)) {
                    held.put(segment, questions.translate(segment, true));
                }
                if (doubt.get() > 0) {
                    return;
                }
            } catch (Trouble met) {
                if (!met.isBusy()) {
                    segments.remove(segment);
                }
                rethrowUnlessRefusal(met);
            }
        }
    }

    /** An unsent edit that the server will reject must not cost the segment its suggestion. */
    private boolean isCurrent(Suggestion suggestion) throws IOException {
        try {
            boolean current = questions.isCurrent(suggestion);
            doubt.updateAndGet(left -> current ? Math.max(left - 1, 0) : CHECKS_TO_TRUST);
            return current;
        } catch (Trouble met) {
            rethrowUnlessRefusal(met);
            return false;
        }
    }

    private static void rethrowUnlessRefusal(Trouble met) throws Trouble {
        if (!met.isRefusal()) {
            throw met;
        }
    }
}
