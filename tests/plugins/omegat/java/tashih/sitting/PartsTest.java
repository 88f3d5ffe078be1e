package tashih.sitting;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.Test;
import tashih.data.Json;

public class PartsTest {
    @Test
    public void aBreakIsLeftOutAndNoTimeIsCountedTwice() {
        long[] now = {0};
        EditTimer timer = new EditTimer(() -> TimeUnit.SECONDS.toNanos(now[0]));
        for (long second : new long[] {20, 25, 600, 603}) {
            now[0] = second;
            timer.touch();
        }
        assertEquals(28, timer.seconds(), 0);
        timer.reset();
        now[0] += 2;
        assertEquals(2, timer.seconds(), 0);
    }

    @Test
    public void countsAreAddedAndALaterEditOfAVisitReplacesTheEarlier() {
        Tally tally = new Tally();
        int[][] edits = {{1, 9, 10}, {1, 1, 30}, {2, 5, 10}};
        for (int[] edit : edits) {
            tally.expect("id", edit[0]);
            Json receipt = new Json().with("id", "id").with("ter", 100.0 * edit[1] / edit[2]);
            tally.receive(receipt.with("ter_edits", edit[1]).with("ter_length", edit[2]));
        }
        tally.receive(new Json().with("id", "of another sitting").with("ter_edits", 9).with("ter_length", 9));
        assertEquals("TER 50 last segment, 15 this sitting", tally.summary());
    }

    @Test
    public void anAlternativeBelongsToItsPlaceAndDroppingItIsAChange() {
        Ledger ledger = new Ledger();
        Segment first = new Segment("Evet", "a", "1");
        Segment second = new Segment("Evet", "a", "2");
        assertTrue(ledger.note(new Translation(first, "Yes", false, "", 0, true)));
        assertFalse(ledger.note(new Translation(second, "Yes", false, "", 0, true)));
        assertTrue(ledger.note(new Translation(second, "Indeed", true, "", 0, true)));
        assertFalse(ledger.note(new Translation(first, "Yes", false, "", 0, true)));
        assertTrue(ledger.note(new Translation(second, "Yes", false, "", 0, true)));
    }

    @Test
    public void termsAreFoundWhateverTheirEndingsAndCase() {
        List<String[]> glossary = Arrays.asList(
                new String[] {"ölçek", "scale", "instrument"},
                new String[] {"ışık", "light"},
                new String[] {"sinir ağı", "neural network"},
                new String[] {"İlke", "principle"},
                new String[] {"ağ", ""},
                new String[] {"in", "den"},
                new String[] {"kitap", "book"});
        List<Json> hits =
                new TermFilter().hits("IŞIĞIN <b0>Ölçeği</b0>, sinir ağlarının ilkesidir.", glossary);
        List<String> targets = hits.stream().map(hit -> hit.text("target")).collect(Collectors.toList());
        assertEquals(Arrays.asList("neural network", "scale", "instrument", "light", "principle"), targets);
    }

    @Test
    public void completionsComeFromMemoryAndOnlyTheLatestPrefixIsFetched() {
        List<Runnable> queue = new ArrayList<>();
        List<String> events = new ArrayList<>();
        Completions completions = new Completions(queue::add, typed -> {
            events.add(typed);
            return typed + "went out.";
        });
        Runnable arrived = () -> events.add("arrived");
        completions.add("The lamp is off.");
        assertEquals(Arrays.asList("lamp is off.", "lamp"), completions.after("The ", arrived));
        assertTrue(completions.after("The lamp is off.", arrived).isEmpty());
        for (String typed : Arrays.asList("A ", "A light ", "A light ")) {
            assertTrue(completions.after(typed, arrived).isEmpty());
        }
        queue.forEach(Runnable::run);
        assertEquals(Arrays.asList("A light ", "arrived"), events);
        assertEquals(Arrays.asList("ut."), completions.after("A light went o", arrived));
    }
}
