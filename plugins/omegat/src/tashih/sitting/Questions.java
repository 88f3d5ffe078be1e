package tashih.sitting;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import tashih.data.Json;
import tashih.outbox.Courier;
import tashih.server.Desk;
import tashih.server.Link;

/** What is asked of one desk. */
final class Questions {
    private static final int MOST_UNSENT = 50;
    private static final long FLUSH_MILLIS = 60_000;

    private final Link link;
    private final Desk desk;
    private final Courier courier;
    private final Function<String, List<Json>> glossary;
    private final Ledger ledger;

    Questions(Link link, Desk desk, Courier courier, Function<String, List<Json>> glossary, Ledger ledger) {
        this.link = link;
        this.desk = desk;
        this.courier = courier;
        this.glossary = glossary;
        this.ledger = ledger;
    }

    /** How far the model has come, in words. Null once it is ready. */
    String prepare() throws IOException {
        Json answer = link.post(desk, "prepare", desk.request());
        Double total = answer.number("total");
        String share =
                total == null || total == 0 ? "" : ", " + (int) (100 * answer.number("done") / total) + "%";
        return answer.flag("ready") ? null : answer.text("stage") + share;
    }

    /** The outbox goes first, so that the answer knows every edit made so far. */
    Suggestion translate(Segment segment, boolean prefetch) throws IOException, InterruptedException {
        if (!courier.unsent(desk).isEmpty()) {
            courier.flush(FLUSH_MILLIS);
        }
        return ask(segment, null, prefetch);
    }

    String complete(Segment segment, String prefix) throws IOException {
        return ask(segment, prefix, false).text;
    }

    /** Whether it may still be shown. Edits in the outbox count, so nobody waits until they are stored. */
    boolean isCurrent(Suggestion held) throws IOException {
        List<Json> unsent = courier.unsent(desk);
        if (unsent.size() > MOST_UNSENT
                || !held.terms.toString().equals(glossary.apply(held.segment.source).toString())) {
            return false;
        }
        Json segment = held.segment.described("text").with("terms", held.terms);
        segment.with("suggestion", held.text).with("stamp", held.stamp);
        Json request = desk.request().with("segments", Collections.singletonList(segment));
        Json answer = link.post(desk, "stale", request.with("unsent", unsent));
        if (answer.answers("stale", Boolean.class, 1).get(0)) {
            return false;
        }
        held.stamp = answer.text("stamp");
        return true;
    }

    private Suggestion ask(Segment segment, String prefix, boolean prefetch) throws IOException {
        List<Json> terms = glossary.apply(segment.source);
        // The server prefers what was confirmed at the same place, but a default translation may since have
        // been corrected at another repetition.
        Json asked =
                ledger.hasAlternative(segment) ? segment.described("text") : segment.withoutPlace("text");
        asked.with("terms", terms).with("prefix", prefix);
        Json request =
                desk.request().with("prefetch", prefetch).with("segments", Collections.singletonList(asked));
        Json answer = link.post(desk, "translate", request);
        return new Suggestion(
                segment, terms, answer.answers("segments", Json.class, 1).get(0), answer.text("stamp"));
    }
}
