package tashih.ui;

import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dialog;
import java.awt.Dimension;
import java.awt.FlowLayout;
import java.awt.Font;
import java.awt.GridBagConstraints;
import java.awt.GridBagLayout;
import java.awt.Insets;
import java.awt.Window;
import java.awt.event.KeyEvent;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.swing.BorderFactory;
import javax.swing.Box;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JDialog;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.KeyStroke;
import javax.swing.SwingUtilities;
import tashih.data.Background;

/** A modal dialog of rows, with a line for messages. It never waits for the server on the Swing thread. */
public final class Form {
    interface Work {
        /** Gives a message for the translator. */
        String run() throws IOException, InterruptedException;
    }

    /** Of a part that scrolls. */
    static final int TALLEST = 200;
    private static final int COLUMNS = 42;
    private static final AtomicInteger OPEN = new AtomicInteger();

    private final JDialog dialog;
    private final JPanel rows = new JPanel(new GridBagLayout());
    private final JTextArea message = paragraph("", 1);
    private final JScrollPane messageView = new JScrollPane(message);
    private final Color normal = message.getForeground();
    private final JButton accept;
    private final JButton cancel;

    Form(Window parent, String title, String acceptLabel, String cancelLabel) {
        dialog = new JDialog(parent, title, Dialog.ModalityType.APPLICATION_MODAL);
        accept = new JButton(acceptLabel);
        cancel = button(cancelLabel, this::close);
        messageView.setBorder(BorderFactory.createEmptyBorder());
        messageView.setViewportBorder(null);
        messageView.setOpaque(false);
        messageView.getViewport().setOpaque(false);
    }

    public static boolean isAnyOpen() {
        return OPEN.get() > 0;
    }

    /** A red that can be read where `text` can. */
    static Color warningColour(Color text) {
        return text.getGreen() > 128 ? new Color(0xff8a80) : new Color(0xb00020);
    }

    static JButton button(String label, Runnable action) {
        JButton button = new JButton(label);
        button.addActionListener(event -> action.run());
        return button;
    }

    /** Not a label, which would neither wrap nor leave a memory named <html> alone. */
    static JTextArea paragraph(String text, int lines) {
        JLabel model = new JLabel();
        JTextArea area = new JTextArea(text, lines, COLUMNS);
        area.setFont(model.getFont().deriveFont(Font.PLAIN));
        area.setForeground(new Color(model.getForeground().getRGB()));
        area.setBackground(new Color(0, true));
        area.setBorder(null);
        area.setOpaque(false);
        area.setEditable(false);
        area.setFocusable(false);
        area.setLineWrap(true);
        area.setWrapStyleWord(true);
        return area;
    }

    void heading(String text) {
        JLabel label = new JLabel(text);
        label.setFont(label.getFont().deriveFont(Font.BOLD));
        label.setBorder(BorderFactory.createEmptyBorder(rows.getComponentCount() == 0 ? 0 : 12, 0, 0, 0));
        row(0, label, null);
    }

    /** Without a field the first part takes the whole row. */
    void row(int indent, JComponent first, JComponent field) {
        GridBagConstraints cell = new GridBagConstraints();
        cell.anchor = GridBagConstraints.LINE_START;
        cell.fill = first instanceof JButton ? GridBagConstraints.NONE : GridBagConstraints.HORIZONTAL;
        cell.insets = new Insets(3, 24 * indent, 3, field == null ? 0 : 8);
        cell.gridwidth = field == null ? GridBagConstraints.REMAINDER : 1;
        rows.add(first, cell);
        if (field != null) {
            cell.insets = new Insets(3, 0, 3, 0);
            cell.gridwidth = GridBagConstraints.REMAINDER;
            cell.weightx = 1;
            rows.add(field, cell);
        }
    }

    void say(String text, boolean warning) {
        message.setText(text);
        message.setForeground(warning ? warningColour(normal) : normal);
        messageView.setPreferredSize(new Dimension(0, Math.min(TALLEST, message.getPreferredSize().height)));
        dialog.pack();
    }

    /** `done` runs on the Swing thread if the work succeeds. */
    void run(String meanwhile, Work work, Runnable done) {
        say(meanwhile, false);
        accept.setEnabled(false);
        Background.run("dialog", () -> {
            try {
                String result = work.run();
                SwingUtilities.invokeLater(() -> {
                    finish(result, false);
                    done.run();
                });
            } catch (IOException | InterruptedException failure) {
                SwingUtilities.invokeLater(() -> finish(failure.getMessage(), true));
            }
        });
    }

    void show(Runnable accepted) {
        JPanel buttons = new JPanel(new FlowLayout(FlowLayout.TRAILING, 0, 0));
        buttons.add(accept);
        buttons.add(Box.createHorizontalStrut(6));
        buttons.add(cancel);
        JPanel content = new JPanel(new BorderLayout(0, 8));
        content.setBorder(BorderFactory.createEmptyBorder(14, 16, 12, 16));
        content.add(rows, BorderLayout.NORTH);
        content.add(messageView, BorderLayout.CENTER);
        content.add(buttons, BorderLayout.SOUTH);
        accept.addActionListener(event -> accepted.run());
        KeyStroke escape = KeyStroke.getKeyStroke(KeyEvent.VK_ESCAPE, 0);
        content.registerKeyboardAction(event -> close(), escape, JComponent.WHEN_IN_FOCUSED_WINDOW);
        dialog.setContentPane(content);
        dialog.getRootPane().setDefaultButton(accept);
        dialog.setDefaultCloseOperation(JDialog.DISPOSE_ON_CLOSE);
        // Wrapped text knows its height only once it has a width.
        dialog.pack();
        dialog.pack();
        dialog.setLocationRelativeTo(dialog.getOwner());
        OPEN.incrementAndGet();
        dialog.setVisible(true);
        OPEN.decrementAndGet();
    }

    void close() {
        dialog.dispose();
    }

    private void finish(String text, boolean warning) {
        accept.setEnabled(true);
        if (dialog.isDisplayable()) {
            say(text, warning);
        }
    }
}
