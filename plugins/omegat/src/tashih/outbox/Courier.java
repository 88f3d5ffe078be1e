package tashih.outbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tashih.data.Background;
import tashih.data.Json;
import tashih.server.Desk;
import tashih.server.Link;
import tashih.server.Trouble;

/** Empties the outbox, on a thread of its own. */
public final class Courier {
    private static final int BATCH = 50;
    private static final long ROUND_MILLIS = 2000;
    /** Lets the next segment's suggestion go first. */
    private static final long HEAD_START_MILLIS = 200;

    private final Outbox outbox;
    private final Supplier<Link> links;
    private final ScheduledExecutorService thread = Background.queue("outbox");
    private volatile Consumer<Json> receipts = receipt -> {};
    private volatile String trouble;

    public Courier(Outbox outbox, Supplier<Link> links) {
        this.outbox = outbox;
        this.links = links;
    }

    public void start() {
        thread.scheduleWithFixedDelay(this::round, 0, ROUND_MILLIS, TimeUnit.MILLISECONDS);
    }

    public void onReceipt(Consumer<Json> listener) {
        receipts = listener;
    }

    public void send(Letter letter) {
        release(hold(letter));
    }

    /** Keeps a letter on disk as a draft, to be either released or retracted, once. */
    public Path hold(Letter letter) {
        return outbox.hold(letter);
    }

    public void release(Path draft) {
        outbox.release(draft);
        thread.schedule(this::roundIfNew, HEAD_START_MILLIS, TimeUnit.MILLISECONDS);
    }

    public void retract(Path draft) {
        outbox.retract(draft);
    }

    /** What is still on its way to a desk, as the API takes it. */
    public List<Json> unsent(Desk desk) {
        List<Json> edits = new ArrayList<>();
        outbox.waiting().stream().filter(letter -> letter.desk.equals(desk))
                .forEach(letter -> edits.add(letter.edit));
        return edits;
    }

    /** Waits, at most so long, until all that waits has been tried. */
    public void flush(long millis) throws InterruptedException {
        try {
            thread.submit(this::round).get(millis, TimeUnit.MILLISECONDS);
        } catch (TimeoutException slow) {
            // It goes on without the caller.
        } catch (ExecutionException bug) {
            throw new IllegalStateException(bug);
        }
    }

    /** Why edits are waiting, or null. */
    public String trouble() {
        return trouble;
    }

    /** Replace All sends thousands at once, and during an outage each would try for itself. */
    private void roundIfNew() {
        if (trouble == null && !outbox.waiting().isEmpty()) {
            round();
        }
    }

    private void round() {
        Link link = links.get();
        Map<Path, Letter> letters = new LinkedHashMap<>(outbox.reload());
        Map<Desk, List<Path>> byDesk = new LinkedHashMap<>();
        letters.forEach(
                (file, letter) -> byDesk.computeIfAbsent(letter.desk, desk -> new ArrayList<>()).add(file));
        byDesk.keySet().removeIf(desk -> !desk.server.equals(link.id()));
        try {
            for (List<Path> files : byDesk.values()) {
                for (int first = 0; first < files.size(); first += BATCH) {
                    deliver(link, files.subList(first, Math.min(first + BATCH, files.size())), letters);
                }
            }
            trouble = null;
        } catch (IOException outage) {
            trouble = Trouble.of(outage).getMessage();
        }
        outbox.sync();
    }

    private void deliver(Link link, List<Path> files, Map<Path, Letter> letters) throws IOException {
        Desk desk = letters.get(files.get(0)).desk;
        List<Json> edits = new ArrayList<>();
        files.forEach(file -> edits.add(letters.get(file).edit));
        try {
            Json answer = link.post(desk, "post-edits", desk.request().with("edits", edits));
            answer.answers("edits", Json.class, edits.size()).forEach(receipts);
            files.forEach(outbox::remove);
        } catch (Trouble refusal) {
            if (!refusal.isRefusal()) {
                throw refusal;
            } else if (files.size() == 1) {
                outbox.setAside(files.get(0), refusal.getMessage());
                return;
            }
            // The server takes all or none.
            for (Path file : files) {
                deliver(link, Collections.singletonList(file), letters);
            }
        }
    }
}
