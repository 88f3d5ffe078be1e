package tashih.sitting;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The translations last seen. OmegaT has no event for a confirmation, so a change is what tells of one. */
final class Ledger {
    private final Map<String, String> defaults = new HashMap<>();
    private final Map<Segment, String> alternatives = new HashMap<>();

    /** True once for each change, however many repetitions it covers. */
    synchronized boolean note(Translation now) {
        Segment segment = now.segment;
        if (now.alternative) {
            return !Objects.equals(alternatives.put(segment, now.text), now.text);
        }
        String before = defaults.put(segment.source, now.text);
        String dropped = alternatives.remove(segment);
        return !Objects.equals(before, now.text) || dropped != null && !dropped.equals(now.text);
    }

    synchronized boolean hasAlternative(Segment segment) {
        return alternatives.containsKey(segment);
    }
}
