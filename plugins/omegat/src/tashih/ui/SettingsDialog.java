package tashih.ui;

import java.awt.Window;
import java.io.IOException;
import javax.swing.ButtonGroup;
import javax.swing.JCheckBox;
import javax.swing.JLabel;
import javax.swing.JPasswordField;
import javax.swing.JRadioButton;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;
import javax.swing.event.DocumentEvent;
import javax.swing.event.DocumentListener;
import tashih.data.Background;
import tashih.project.Client;
import tashih.project.Memories;
import tashih.project.OpenProject;
import tashih.project.Status;
import tashih.server.Desk;
import tashih.server.Link;
import tashih.server.Settings;
import tashih.server.Trouble;

/** The server, the open project's memory, and what waits in the outbox. */
public final class SettingsDialog implements DocumentListener {
    private static final int START_SECONDS = 90;

    private final Client client;
    private final OpenProject open;
    private final Settings saved;
    private final Form form;
    private final JRadioButton local = new JRadioButton("On this computer");
    private final JRadioButton remote = new JRadioButton("At this address:");
    private final JCheckBox start = new JCheckBox("Start it when it is not running");
    private final JTextField address = new JTextField();
    private final JPasswordField token = new JPasswordField();
    private MemoryRows memory;

    private SettingsDialog(Window parent, Client client, OpenProject open) {
        this.client = client;
        this.open = open;
        saved = client.link().settings;
        form = new Form(parent, "Tashih", "OK", "Cancel");
    }

    /** `open` is null between projects. */
    public static void show(Window parent, Client client, OpenProject open) {
        SettingsDialog dialog = new SettingsDialog(parent, client, open);
        dialog.addServer();
        dialog.addProject();
        dialog.addOutbox();
        dialog.update();
        dialog.form.show(dialog::save);
    }

    private void addServer() {
        ButtonGroup group = new ButtonGroup();
        for (JRadioButton button : new JRadioButton[] {local, remote}) {
            group.add(button);
            button.addActionListener(event -> update());
        }
        (saved.isLocal() ? local : remote).setSelected(true);
        start.setSelected(saved.start);
        address.setText(saved.address);
        token.setText(saved.token);
        address.getDocument().addDocumentListener(this);
        form.heading("Server");
        form.row(0, local, null);
        form.row(1, start, null);
        form.row(0, remote, address);
        form.row(1, new JLabel("Token:"), token);
        form.row(0, Form.button("Test connection", this::test), null);
    }

    private void addProject() {
        if (open == null) {
            return;
        }
        form.heading("Project “" + open.project.name() + "”");
        memory = new MemoryRows(form, open, true);
        Background.run("memories", () -> {
            try {
                Memories offered = open.memories();
                SwingUtilities.invokeLater(() -> memory.offer(offered));
            } catch (Trouble met) {
                SwingUtilities.invokeLater(() -> form.say(met.getMessage(), true));
            }
        });
    }

    private void addOutbox() {
        String here = client.link().id();
        long elsewhere =
                client.outbox.waiting().stream().filter(letter -> !letter.desk.server.equals(here)).count();
        int refused = client.outbox.refused();
        if (elsewhere + refused > 0) {
            form.heading("Outbox");
        }
        if (elsewhere > 0) {
            form.row(0, Form.paragraph(Status.edits(elsewhere) + " kept for another server.", 1), null);
        }
        if (refused > 0) {
            String report = Status.edits(refused) + " refused, and kept in " + client.outbox.refusedFolder;
            String cause = "\nThe latest cause: " + client.outbox.lastRefusal();
            form.row(0, Form.paragraph(report + cause, 2), null);
            form.row(0, Form.button("Send again", () -> form.run("Sending…", this::resend, () -> {})), null);
        }
    }

    private String resend() throws IOException, InterruptedException {
        client.outbox.retryRefused();
        client.courier.flush(60_000);
        int refused = client.outbox.refused();
        return refused == 0 ? "None is refused now." : Status.edits(refused) + " refused again.";
    }

    private void update() {
        start.setEnabled(local.isSelected());
        address.setEnabled(remote.isSelected());
        token.setEnabled(remote.isSelected());
        if (memory != null) {
            // The memories on show are the old server's. The prompt will ask for the new one's.
            memory.setEnabled(local.isSelected() ? saved.isLocal() : !saved.isLocal() && isSavedAddress());
        }
    }

    private boolean isSavedAddress() {
        return address.getText().equals(saved.address);
    }

    private Settings typed() throws Trouble {
        return local.isSelected()
                ? Settings.local(start.isSelected())
                : Settings.remote(address.getText(), new String(token.getPassword()));
    }

    private void test() {
        try {
            Link link = client.linkFor(typed());
            form.run("Connecting…", () -> reach(link), () -> {});
        } catch (Trouble mistyped) {
            form.say(mistyped.getMessage(), true);
        }
    }

    private static String reach(Link link) throws Trouble, InterruptedException {
        for (int waited = 0; ; waited++) {
            try {
                link.get(new Desk(link.id(), "tr", "en", null), "memories");
                return "The server answers, and accepts the token.";
            } catch (Trouble met) {
                if (!Link.isStarting(met.getMessage()) || waited == START_SECONDS) {
                    throw met;
                }
                Thread.sleep(1000);
            }
        }
    }

    private void save() {
        try {
            Settings settings = typed();
            Form.Work choosing = memory == null ? () -> "" : memory.saving();
            form.run("Saving…", () -> {
                client.use(settings);
                if (open != null) {
                    open.connect();
                }
                return choosing.run();
            }, form::close);
        } catch (Trouble mistyped) {
            form.say(mistyped.getMessage(), true);
        }
    }

    /** One server's token must not be offered to another. */
    @Override
    public void changedUpdate(DocumentEvent event) {
        if (!isSavedAddress() && new String(token.getPassword()).equals(saved.token)) {
            token.setText("");
        }
        update();
    }

    @Override
    public void insertUpdate(DocumentEvent event) {
        changedUpdate(event);
    }

    @Override
    public void removeUpdate(DocumentEvent event) {
        changedUpdate(event);
    }
}
