package tashih.sitting;

import java.time.Instant;

/** What the project holds for a segment. */
public final class Translation {
    public final Segment segment;
    /** Null while it is untranslated. */
    public final String text;
    /** An alternative belongs to one place; a default covers every repetition of its source. */
    public final boolean alternative;
    public final String author;
    /** In whole seconds, as in a TMX file, so that the server knows it again there. */
    public final Instant changedAt;
    /** False for what came from a colleague or from tm/auto. */
    final boolean own;

    public Translation(
            Segment segment, String text, boolean alternative, String author, long millis, boolean own) {
        this.segment = segment;
        this.text = text;
        this.alternative = alternative;
        this.author = author;
        this.changedAt = Instant.ofEpochSecond(millis / 1000);
        this.own = own;
    }

    public boolean isBlank() {
        return text == null || text.trim().isEmpty();
    }

    public boolean isCopy() {
        return text != null && text.trim().equals(segment.source.trim());
    }
}
