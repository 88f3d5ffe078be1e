package tashih.ui;

import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Component;
import java.awt.Container;
import java.awt.Cursor;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.function.Consumer;
import javax.swing.BorderFactory;
import javax.swing.JFrame;
import javax.swing.JLabel;
import tashih.project.Status;

/** A label of our own in the status bar, since OmegaT overwrites its own at each segment. */
public final class StatusLine {
    private static final int LONGEST = 110;

    private final JLabel label = new JLabel();
    private final Color normal = label.getForeground();
    private final Consumer<String> log;
    private String trouble;

    public StatusLine(JFrame frame, Runnable clicked, Consumer<String> log) {
        this.log = log;
        label.setBorder(BorderFactory.createEmptyBorder(0, 4, 0, 16));
        label.setCursor(Cursor.getPredefinedCursor(Cursor.HAND_CURSOR));
        label.addMouseListener(new MouseAdapter() {
            @Override
            public void mouseClicked(MouseEvent event) {
                clicked.run();
            }
        });
        Component bar =
                ((BorderLayout) frame.getContentPane().getLayout()).getLayoutComponent(BorderLayout.SOUTH);
        ((Container) bar).add(label, BorderLayout.WEST);
    }

    /** Null hides it. Trouble opens no window, which would take the keys, and is logged once. */
    public void show(Status status) {
        label.setVisible(status != null);
        if (status == null) {
            return;
        }
        label.setText(status.text.length() > LONGEST ? status.text.substring(0, LONGEST) + "…" : status.text);
        label.setToolTipText(status.text);
        label.setForeground(status.trouble == null ? normal : Form.warningColour(normal));
        if (status.trouble != null && trouble == null) {
            log.accept("Tashih: " + status.trouble);
        }
        trouble = status.trouble;
    }
}
