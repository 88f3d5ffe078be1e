import java.awt.Component;
import java.awt.Container;
import java.awt.Dialog;
import java.awt.KeyboardFocusManager;
import java.awt.Point;
import java.awt.Window;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.swing.AbstractButton;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.Timer;
import javax.swing.text.JTextComponent;
import org.omegat.core.Core;
import org.omegat.core.CoreEvents;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.core.events.IEntryEventListener;
import org.omegat.gui.editor.EditorTextArea3;
import org.omegat.gui.editor.autocompleter.AutoCompleterItem;
import tashih.data.Json;
import tashih.data.PrivateFiles;

/** A second plugin, for tests: it only looks, and writes what is on the screen to a file. */
public final class Probe implements IEntryEventListener {
    /** The editor is at the next segment a moment before the pane hears of it. */
    private static SourceTextEntry activated;

    @Override
    public void onEntryActivated(SourceTextEntry entry) {
        activated = entry;
    }

    @Override
    public void onNewFile(String name) {}

    public static void loadPlugins() {
        CoreEvents.registerEntryEventListener(new Probe());
        new Timer(100, event -> look()).start();
    }

    public static void unloadPlugins() {}

    private static void look() {
        if (Core.getMachineTranslatePane() == null || Core.getEditor() == null) {
            return;
        }
        Json screen = new Json().with("pane", Core.getMachineTranslatePane().getDisplayedTranslation());
        SourceTextEntry entry =
                Core.getProject().isProjectLoaded() ? Core.getEditor().getCurrentEntry() : null;
        if (entry != null && entry == activated) {
            screen.with("segment", entry.entryNum()).with("target", Core.getEditor().getCurrentTranslation());
        }
        KeyboardFocusManager keys = KeyboardFocusManager.getCurrentKeyboardFocusManager();
        screen.with("editing", keys.getFocusOwner() instanceof EditorTextArea3);
        if (keys.getFocusedWindow() instanceof Dialog) {
            screen.with("dialog", ((Dialog) keys.getFocusedWindow()).getTitle());
        }
        Json places = new Json();
        List<String> texts = new ArrayList<>();
        for (Window window : Window.getWindows()) {
            read(window, screen, places, texts);
        }
        try {
            PrivateFiles.write(Paths.get(System.getProperty("probe")),
                    screen.with("places", places).with("texts", texts));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void read(Component part, Json screen, Json places, List<String> texts) {
        if (!part.isShowing()) {
            return;
        }
        String label = part instanceof JLabel ? ((JLabel) part).getText()
                : part instanceof AbstractButton ? ((AbstractButton) part).getText() : null;
        if (label != null) {
            Point corner = part.getLocationOnScreen();
            places.with(label, Arrays.asList(corner.x + 10, corner.y + part.getHeight() / 2));
            screen.with("status", label.startsWith("Tashih: ") ? label : null);
        } else if (part instanceof JTextComponent) {
            texts.add(((JTextComponent) part).getText());
        } else if (part instanceof JList
                && ((JList<?>) part).getSelectedValue() instanceof AutoCompleterItem) {
            screen.with("completion", ((AutoCompleterItem) ((JList<?>) part).getSelectedValue()).payload);
        }
        for (Component child : part instanceof Container ? ((Container) part).getComponents() :
                new Component[0]) {
            read(child, screen, places, texts);
        }
    }
}
