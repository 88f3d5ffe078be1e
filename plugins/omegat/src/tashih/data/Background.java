package tashih.data;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Threads that never keep OmegaT from ending. */
public final class Background {
    private Background() {}

    public static void run(String name, Runnable work) {
        thread(name, work).start();
    }

    public static ScheduledExecutorService queue(String name) {
        return Executors.newSingleThreadScheduledExecutor(work -> thread(name, work));
    }

    private static Thread thread(String name, Runnable work) {
        Thread thread = new Thread(work, "Tashih " + name);
        thread.setDaemon(true);
        return thread;
    }
}
