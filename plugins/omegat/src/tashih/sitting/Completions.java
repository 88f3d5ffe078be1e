package tashih.sitting;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ways to finish one segment. They are asked for on each keystroke, so the answer comes from memory. */
final class Completions {
    interface Source {
        String complete(String prefix) throws IOException;
    }

    private static final Pattern NEXT_WORD = Pattern.compile("\\s*\\S+");

    private final Deque<String> known = new ConcurrentLinkedDeque<>();
    private final Executor background;
    private final Source source;
    private volatile String asked;

    Completions(Executor background, Source source) {
        this.background = background;
        this.source = source;
    }

    void add(String translation) {
        known.addFirst(translation);
    }

    /** The rest of the sentence, then its next word. Where none is known yet, `arrived` runs once one is. */
    List<String> after(String typed, Runnable arrived) {
        List<String> endings = new ArrayList<>();
        String whole = known.stream().filter(one -> one.startsWith(typed)).findFirst().orElse(null);
        if (whole == null) {
            fetch(typed, arrived);
            return endings;
        }
        String rest = whole.substring(typed.length());
        Matcher word = NEXT_WORD.matcher(rest);
        if (word.lookingAt()) {
            endings.add(rest);
            if (word.end() < rest.length()) {
                endings.add(word.group());
            }
        }
        return endings;
    }

    void cancel() {
        asked = null;
    }

    private void fetch(String typed, Runnable arrived) {
        if (typed.isEmpty() || typed.equals(asked)) {
            return;
        }
        asked = typed;
        background.execute(() -> {
            try {
                // The translator may have typed on while this waited for its turn.
                if (typed.equals(asked)) {
                    add(source.complete(typed));
                    arrived.run();
                }
            } catch (IOException outage) {
                // The status bar tells of it; typing goes on without.
            }
        });
    }
}
