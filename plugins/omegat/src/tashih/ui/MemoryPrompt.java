package tashih.ui;

import java.awt.Window;
import javax.swing.JCheckBox;
import tashih.project.Memories;
import tashih.project.OpenProject;

/** Asks for a project's memory. */
public final class MemoryPrompt {
    private MemoryPrompt() {}

    /**
     * `fetchAutomatically` is null where OmegaT already does. It would send the client's text to every
     * enabled engine, so its box starts ticked only if ours is the `onlyEngine`.
     */
    public static void show(Window parent, OpenProject open, Memories memories,
            Runnable fetchAutomatically, boolean onlyEngine) {
        Form form = new Form(parent, "Tashih: choose a memory", "OK", "Not now");
        form.heading("Which memory should “" + open.project.name() + "” use?");
        form.row(0, Form.paragraph("What you confirm here will show in every project that uses the same "
                + "memory, and in no other. Give each client a memory of their own.", 2), null);
        MemoryRows rows = new MemoryRows(form, open, false);
        rows.offer(memories);
        JCheckBox automatic = new JCheckBox("Fetch suggestions automatically (also from other MT engines)");
        if (fetchAutomatically != null) {
            automatic.setSelected(onlyEngine);
            form.row(0, automatic, null);
        }
        form.show(() -> form.run("Saving…", rows.saving(), () -> {
            form.close();
            if (automatic.isSelected()) {
                fetchAutomatically.run();
            }
        }));
    }
}
