package tashih.sitting;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import tashih.data.Background;
import tashih.data.Json;
import tashih.outbox.Courier;
import tashih.outbox.Letter;
import tashih.server.Desk;
import tashih.server.Link;
import tashih.server.Trouble;

/** The work on one open project: what is shown for each segment, and what goes back. */
public final class Sitting {
    private static final long WAIT_MILLIS = 50;
    private static final long RETRY_MILLIS = 1000;
    private static final Executor COMPLETING = Background.queue("completion");

    /** A stay in one segment. Saving opens the segment anew, but the stay goes on. */
    private final class Visit {
        final Segment segment;
        final List<Segment> upcoming;
        final EditTimer timer = new EditTimer(System::nanoTime);
        final Completions completions;
        volatile Suggestion shown;
        volatile String trouble;
        /** What has been committed so far. It may be half a sentence, so it waits for the stay to end. */
        Path draft;
        boolean draftIsAlternative;

        Visit(Segment segment, List<Segment> upcoming) {
            this.segment = segment;
            this.upcoming = upcoming;
            completions = new Completions(COMPLETING, typed -> prefetcher.questions.complete(segment, typed));
        }
    }

    private final Courier courier;
    private final Function<String, List<Json>> glossary;
    private final Ledger ledger = new Ledger();
    private final Tally tally = new Tally();
    private final AtomicInteger asked = new AtomicInteger();
    private volatile Prefetcher prefetcher;
    private volatile Desk teaching;
    private volatile Visit visit;

    /** `existing` is what the project already holds, which is no news. */
    public Sitting(Courier courier, Function<String, List<Json>> glossary, List<Translation> existing) {
        this.courier = courier;
        this.glossary = glossary;
        existing.forEach(ledger::note);
        courier.onReceipt(tally::receive);
    }

    /** Says whether a suggestion is showing that came from elsewhere. */
    public synchronized boolean connect(Link link, Desk desk, boolean learn) {
        disconnect();
        prefetcher = new Prefetcher(new Questions(link, desk, courier, glossary, ledger));
        teaching = learn && desk.memory != null ? desk : null;
        Visit open = visit;
        if (open == null || open.shown == null) {
            return false;
        }
        visit = new Visit(open.segment, open.upcoming);
        return true;
    }

    public synchronized void disconnect() {
        sendDraft();
        teaching = null;
        if (prefetcher != null) {
            prefetcher.close();
        }
    }

    /** `upcoming` are the segments likeliest to be opened next. */
    public synchronized void open(Segment segment, List<Segment> upcoming) {
        if (visit == null || !visit.segment.equals(segment)) {
            leave();
            visit = new Visit(segment, upcoming);
        }
    }

    public synchronized void leave() {
        sendDraft();
        if (visit != null) {
            visit.completions.cancel();
        }
        visit = null;
    }

    /** Takes what has been committed in the open segment as finished. */
    public synchronized void sendDraft() {
        if (visit != null && visit.draft != null) {
            courier.release(visit.draft);
            visit.draft = null;
            visit.timer.reset();
        }
    }

    /** A key or a click. */
    public void touch() {
        Visit open = visit;
        if (open != null) {
            open.timer.touch();
        }
    }

    /** Waits through a start or an outage, but gives null once the translator has moved on or asked again. */
    public String suggestion(String source, boolean mayAsk) throws InterruptedException {
        Visit open = visit;
        if (open == null || !open.segment.source.equals(source)) {
            return null;
        }
        int turn = asked.incrementAndGet();
        while (visit == open && asked.get() == turn && open.shown == null) {
            Prefetcher from = prefetcher;
            try {
                if (from != null && from.isReady()) {
                    Suggestion found = from.take(open.segment, mayAsk, open.upcoming);
                    if (found == null) {
                        return null;
                    }
                    show(open, found, from);
                    continue;
                }
            } catch (Trouble met) {
                open.trouble = mayAsk ? met.getMessage() : null;
                if (met.isRefusal() || !mayAsk) {
                    return null;
                }
                Thread.sleep(RETRY_MILLIS);
            }
            if (!mayAsk) {
                return null;
            }
            Thread.sleep(WAIT_MILLIS);
        }
        return visit == open && asked.get() == turn ? open.shown.text : null;
    }

    /** Never waits. */
    public List<String> completions(String typed, Runnable arrived) {
        Visit open = visit;
        boolean possible = open != null && prefetcher != null && prefetcher.isReady();
        return possible ? open.completions.after(typed, arrived) : new ArrayList<>();
    }

    /** Sends the translation if it has changed. It is read in here, so that two readers cannot cross. */
    public synchronized void review(Supplier<Translation> reading) {
        Translation now = reading.get();
        if (!ledger.note(now) || teaching == null) {
            return;
        }
        Visit open = visit != null && visit.segment.equals(now.segment) ? visit : null;
        Suggestion shown = open == null ? null : open.shown;
        if (open != null && now.alternative && !open.draftIsAlternative) {
            // The default translation still stands at the other repetitions.
            sendDraft();
        }
        boolean suggested = shown != null && shown.text.equals(now.text) && !"copy".equals(shown.origin);
        if (now.isBlank() || now.isCopy() && !suggested) {
            if (open != null) {
                replaceDraft(open, null);
            }
        } else if (now.own && open == null) {
            courier.send(letter(now, null, null));
        } else if (now.own) {
            replaceDraft(open, courier.hold(letter(now, shown, open.timer.seconds())));
            open.draftIsAlternative = now.alternative;
        }
    }

    private void replaceDraft(Visit open, Path draft) {
        if (open.draft != null) {
            courier.retract(open.draft);
        }
        open.draft = draft;
    }

    private Letter letter(Translation now, Suggestion shown, Double seconds) {
        String id = UUID.randomUUID().toString();
        Json edit = now.segment.described("source").with("id", id).with("target", now.text);
        edit.with("author", now.author).with("edited_at", now.changedAt.toString());
        edit.with("seconds", seconds);
        if (shown != null) {
            edit.with("mt", shown.text).with("suggestion_id", shown.id);
            tally.expect(id, shown);
        }
        return new Letter(teaching, edit);
    }

    /** What keeps suggestions from coming, or null. */
    public String trouble() {
        Visit open = visit;
        String trouble = prefetcher == null ? null : prefetcher.trouble();
        return trouble != null || open == null ? trouble : open.trouble;
    }

    /** How far a start or a download has come, or null. */
    public String progress() {
        return prefetcher == null ? null : prefetcher.progress();
    }

    /** Null until a segment has been scored. */
    public String scores() {
        return tally.summary();
    }

    private synchronized void show(Visit open, Suggestion found, Prefetcher from) {
        if (from == prefetcher && open.shown == null) {
            open.shown = found;
            open.trouble = null;
            open.completions.add(found.text);
        }
    }
}
