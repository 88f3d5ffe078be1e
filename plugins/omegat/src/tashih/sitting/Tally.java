package tashih.sitting;

import java.util.HashMap;
import java.util.Map;
import tashih.data.Json;

/** The TER of one sitting. Counts are added, not rates. */
final class Tally {
    private final Map<String, Object> awaited = new HashMap<>();
    private final Map<Object, Json> scored = new HashMap<>();
    private Json last;

    /** A later edit of the same visit replaces the earlier. */
    synchronized void expect(String editId, Object visit) {
        awaited.put(editId, visit);
    }

    synchronized void receive(Json receipt) {
        Object visit = awaited.remove(receipt.text("id"));
        if (visit != null && receipt.number("ter_length") != null) {
            scored.put(visit, receipt);
            last = receipt;
        }
    }

    /** Null until a segment has been scored. */
    synchronized String summary() {
        if (last == null) {
            return null;
        }
        long all = Math.round(100 * sum("ter_edits") / Math.max(1, sum("ter_length")));
        return "TER " + Math.round(last.number("ter")) + " last segment, " + all + " this sitting";
    }

    private double sum(String field) {
        return scored.values().stream().mapToDouble(receipt -> receipt.number(field)).sum();
    }
}
