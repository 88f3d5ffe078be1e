package tashih.ui;

import java.awt.Dimension;
import java.awt.GridLayout;
import java.awt.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import javax.swing.JCheckBox;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import tashih.project.Client;
import tashih.project.OpenProject;
import tashih.project.Uploads;

/** Offers the project's existing translations and its tm files to its memory. */
public final class SendDialog {
    private SendDialog() {}

    public static void show(Window parent, Client client, OpenProject open) {
        if (open == null || open.desk().memory == null) {
            JOptionPane.showMessageDialog(
                    parent, "Open a project, and choose its memory under Options > Tashih.");
            return;
        }
        Form form = new Form(parent, "Send translations to Tashih", "Send", "Close");
        Uploads uploads = new Uploads(client, open);
        Map<JCheckBox, Form.Work> offers = new LinkedHashMap<>();
        offers.put(new JCheckBox("This project's translations", true), uploads::sendTranslations);
        try {
            for (Path file : Uploads.files(open.project.tmFolder())) {
                offers.put(
                        new JCheckBox("tm/" + file, Uploads.isTrusted(file)), () -> uploads.sendFile(file));
            }
        } catch (IOException unreadable) {
            form.row(0, Form.paragraph("The tm folder cannot be read: " + unreadable.getMessage(), 1), null);
        }
        JPanel list = new JPanel(new GridLayout(0, 1));
        offers.keySet().forEach(list::add);
        JScrollPane scroll = new JScrollPane(list);
        scroll.setPreferredSize(new Dimension(0, Math.min(Form.TALLEST, list.getPreferredSize().height + 6)));
        form.heading("Send to the memory “" + open.desk().memory + "”");
        form.row(0, scroll, null);
        form.row(0, Form.paragraph("Machine translation and memories with a penalty are left unticked. "
                + "What the memory already has is not stored again.", 2), null);
        form.show(() -> form.run("Sending…", sendingTicked(offers), () -> {}));
    }

    /** One that fails holds up no other. */
    private static Form.Work sendingTicked(Map<JCheckBox, Form.Work> offers) {
        Map<String, Form.Work> ticked = new LinkedHashMap<>();
        offers.forEach((box, work) -> {
            if (box.isSelected()) {
                ticked.put(box.getText(), work);
            }
        });
        return () -> {
            StringJoiner report = new StringJoiner("\n").setEmptyValue("Nothing is ticked.");
            for (Map.Entry<String, Form.Work> one : ticked.entrySet()) {
                try {
                    report.add(one.getKey() + ": " + one.getValue().run());
                } catch (IOException failure) {
                    report.add(one.getKey() + " was not sent: " + failure.getMessage());
                }
            }
            return report.toString();
        };
    }
}
