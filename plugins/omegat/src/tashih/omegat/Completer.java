package tashih.omegat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.swing.SwingUtilities;
import org.omegat.core.Core;
import org.omegat.gui.editor.autocompleter.AutoCompleterItem;
import org.omegat.gui.editor.autocompleter.AutoCompleterListView;
import tashih.project.OpenProject;

/** The rest of the sentence being typed, in OmegaT's autocompleter. */
final class Completer extends AutoCompleterListView {
    private final Supplier<OpenProject> projects;

    Completer(Supplier<OpenProject> projects) {
        super("Tashih");
        this.projects = projects;
    }

    @Override
    public List<AutoCompleterItem> computeListData(String typed, boolean unasked) {
        List<AutoCompleterItem> items = new ArrayList<>();
        OpenProject open = projects.get();
        // Enter takes the item instead of confirming the segment. So the list comes by itself only where no
        // sentence ends: after a space at the end of the text.
        if (open == null || unasked && !(typed.endsWith(" ") && isAll(typed))) {
            return items;
        }
        Runnable arrived = () -> SwingUtilities.invokeLater(() -> refresh(typed));
        for (String ending : open.sitting.completions(typed, arrived)) {
            items.add(new AutoCompleterItem(ending, null, 0));
        }
        return items;
    }

    /** The dots also keep Swing from reading the text as HTML. */
    @Override
    public String itemToString(AutoCompleterItem item) {
        return "…" + item.payload;
    }

    private void refresh(String typed) {
        String text = projects.get() == null ? null : Core.getEditor().getCurrentTranslation();
        if (text != null && text.startsWith(typed)) {
            completer.textDidChange();
        }
    }

    private static boolean isAll(String typed) {
        return typed.equals(Core.getEditor().getCurrentTranslation());
    }
}
