package tashih.omegat;

import java.awt.AWTEvent;
import java.awt.Toolkit;
import java.awt.Window;
import java.awt.event.KeyEvent;
import java.nio.file.Paths;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import javax.swing.JFrame;
import javax.swing.JMenu;
import javax.swing.JMenuItem;
import javax.swing.SwingUtilities;
import javax.swing.Timer;
import org.omegat.core.Core;
import org.omegat.core.data.IProject;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.gui.main.IMainMenu;
import org.omegat.util.Log;
import org.omegat.util.Preferences;
import org.omegat.util.StaticUtils;
import tashih.data.Background;
import tashih.project.Client;
import tashih.project.Memories;
import tashih.project.OpenProject;
import tashih.project.Status;
import tashih.server.Desk;
import tashih.server.Trouble;
import tashih.ui.Engines;
import tashih.ui.Form;
import tashih.ui.MemoryPrompt;
import tashih.ui.SendDialog;
import tashih.ui.SettingsDialog;
import tashih.ui.StatusLine;

/** Joins the plugin to OmegaT's window and its open project. It lives on the Swing thread. */
final class Workbench {
    private static final String AUTO_FETCH = "mt_auto_fetch";
    private static final String ENGINE_LIST = "org.omegat.core.machinetranslators.MachineTranslators";
    private static final int TICK_MILLIS = 250;
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Client client =
            new Client(Paths.get(StaticUtils.getConfigDir(), "tashih"), System.getenv("TASHIH_HOME"));
    private final JFrame frame = Core.getMainWindow().getApplicationFrame();
    private final StatusLine statusLine = new StatusLine(frame, () -> showSettings(frame), Log::log);
    private final ExecutorService reviews = Background.queue("review");
    private volatile OpenProject open;
    private OmegatProject project;
    private Desk prompted;
    private volatile long lastKey = System.nanoTime() - PAUSE_NANOS;

    Workbench() {
        IMainMenu menu = Core.getMainWindow().getMainMenu();
        addItem(menu.getOptionsMenu(), "Tashih…", () -> showSettings(frame));
        addItem(menu.getToolsMenu(), "Send Translations to Tashih…",
                () -> SendDialog.show(frame, client, open));
        Core.getEditor().getAutoCompleter().addView(new Completer(this::open));
        long input = AWTEvent.KEY_EVENT_MASK | AWTEvent.MOUSE_EVENT_MASK | AWTEvent.MOUSE_WHEEL_EVENT_MASK;
        Toolkit.getDefaultToolkit().addAWTEventListener(this::touched, input);
        new Timer(TICK_MILLIS, event -> tick()).start();
    }

    /** Null between projects, and while the engine is switched off. */
    OpenProject open() {
        return open;
    }

    void showSettings(Window parent) {
        SettingsDialog.show(parent, client, open);
    }

    void projectChanged(boolean saved) {
        follow();
        if (open != null) {
            open.reviewOpen();
            if (saved) {
                reviews.execute(open::reviewAll);
            }
        }
    }

    void activated(SourceTextEntry entry) {
        follow();
        if (open != null && entry != null && project.indexOf(entry) >= 0) {
            open.activate(project.indexOf(entry));
        }
    }

    /** On a worker thread; the program ends soon after. */
    void shutDown() {
        OpenProject last = open;
        try {
            reviews.submit(last == null ? () -> {} : (Runnable) last::sendAll).get();
            client.close();
        } catch (InterruptedException | ExecutionException failure) {
            Log.log(failure);
        }
    }

    /** Catches up with whichever project is open, in whatever order the events come. */
    private void follow() {
        IProject now = Core.getProject();
        boolean wanted = now.isProjectLoaded() && Preferences.isPreference(Engine.PREFERENCE);
        if (open != null && !(wanted && project.project == now)) {
            reviews.execute(open::disconnect);
            open = null;
        }
        if (open == null && wanted) {
            project = new OmegatProject(now);
            open = new OpenProject(client, project, () -> SwingUtilities.invokeLater(this::refetch));
            open.connect();
            prompted = null;
        }
    }

    private void tick() {
        // There is no event for switching the engine on or off.
        boolean enabled = Preferences.isPreference(Engine.PREFERENCE);
        if ((open == null) == enabled && Core.getProject().isProjectLoaded()) {
            activated(Core.getEditor().getCurrentEntry());
        }
        statusLine.show(enabled ? Status.of(client, open) : null);
        if (open != null && open.choice() == null && !open.desk().equals(prompted)) {
            prompted = open.desk();
            OpenProject asking = open;
            Background.run("prompt", () -> promptOnceReachable(asking, asking.desk()));
        }
    }

    /** It waits for a pause, since a window that opens during typing would take the keys. */
    private void promptOnceReachable(OpenProject asking, Desk desk) {
        try {
            while (open == asking && asking.choice() == null && desk.equals(asking.desk())) {
                try {
                    Memories memories = asking.memories();
                    if (System.nanoTime() - lastKey >= PAUSE_NANOS && !Form.isAnyOpen()) {
                        SwingUtilities.invokeLater(() -> prompt(asking, memories));
                        return;
                    }
                } catch (Trouble met) {
                    if (met.isRefusal()) {
                        return;
                    }
                }
                Thread.sleep(2 * TICK_MILLIS);
            }
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
        }
    }

    private void prompt(OpenProject asking, Memories memories) {
        boolean manual = "false".equals(Preferences.getPreference(AUTO_FETCH));
        if (open == asking) {
            boolean alone = Engines.isOnlyEnabled(ENGINE_LIST, Engine.class);
            MemoryPrompt.show(frame, asking, memories, manual ? this::fetchAutomatically : null, alone);
            Core.getEditor().requestFocus();
        }
    }

    private void fetchAutomatically() {
        Preferences.setPreference(AUTO_FETCH, Boolean.TRUE);
        refetch();
    }

    private void refetch() {
        if (open != null && Core.getEditor().getCurrentEntry() != null) {
            Core.getMachineTranslatePane().forceLoad();
        }
    }

    private void touched(AWTEvent event) {
        if (event instanceof KeyEvent) {
            lastKey = System.nanoTime();
        }
        if (open != null) {
            open.sitting.touch();
        }
    }

    private static void addItem(JMenu menu, String label, Runnable action) {
        JMenuItem item = new JMenuItem(label);
        item.addActionListener(event -> action.run());
        menu.add(item);
    }
}
