package tashih.sitting;

import java.util.Arrays;
import java.util.List;
import tashih.data.Json;

/** A source text at its place. */
public final class Segment {
    public final String source;
    private final String document;
    private final String place;

    public Segment(String source, String document, String place) {
        this.source = source;
        this.document = document;
        this.place = place;
    }

    /** The API calls the source `text` in a question and `source` in a post-edit. */
    Json described(String sourceField) {
        return withoutPlace(sourceField).with("place", place);
    }

    Json withoutPlace(String sourceField) {
        return new Json().with(sourceField, source).with("document", document);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Segment && ((Segment) other).parts().equals(parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<String> parts() {
        return Arrays.asList(source, document, place);
    }
}
