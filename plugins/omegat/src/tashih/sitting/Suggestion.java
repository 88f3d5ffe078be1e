package tashih.sitting;

import java.util.List;
import tashih.data.Json;

/** The server's answer for a segment. */
final class Suggestion {
    final Segment segment;
    final List<Json> terms;
    final String id;
    final String text;
    final String origin;
    /** What the server knew when it last vouched for this. */
    volatile String stamp;

    Suggestion(Segment segment, List<Json> terms, Json answer, String stamp) {
        this.segment = segment;
        this.terms = terms;
        this.id = answer.text("id");
        this.text = answer.text("text");
        this.origin = answer.text("origin");
        this.stamp = stamp;
    }
}
