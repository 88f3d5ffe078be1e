package tashih.ui;

import javax.swing.ButtonGroup;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JRadioButton;
import javax.swing.JTextField;
import tashih.project.Choice;
import tashih.project.Memories;
import tashih.project.OpenProject;

/** The part of a form in which a project's memory is chosen. */
final class MemoryRows {
    private final OpenProject open;
    private final JRadioButton create = new JRadioButton("New memory:");
    private final JRadioButton existing = new JRadioButton("Existing memory:");
    private final JRadioButton none = new JRadioButton("No memory: plain suggestions");
    private final JTextField name = new JTextField();
    private final JComboBox<String> names = new JComboBox<>();
    private final JCheckBox learn = new JCheckBox("Learn from what I confirm");
    private boolean enabled = true;
    private boolean mayCreate = true;

    /** `undecided` selects nothing for a project without a choice; otherwise it is offered a new memory. */
    MemoryRows(Form form, OpenProject open, boolean undecided) {
        this.open = open;
        Choice choice = open.choice();
        ButtonGroup group = new ButtonGroup();
        for (JRadioButton button : new JRadioButton[] {create, existing, none}) {
            group.add(button);
            button.addActionListener(event -> setEnabled(enabled));
        }
        ((JComponent) names.getRenderer()).putClientProperty("html.disable", true);
        names.setPrototypeDisplayValue("");
        if (choice != null && choice.memory != null) {
            names.addItem(choice.memory);
        }
        if (choice != null || !undecided) {
            (choice == null ? create : choice.memory == null ? none : existing).setSelected(true);
        }
        name.setText(open.project.name());
        learn.setSelected(choice == null || choice.memory == null || choice.learn);
        form.row(0, create, name);
        form.row(0, existing, names);
        form.row(0, none, null);
        form.row(0, learn, null);
        setEnabled(true);
    }

    void offer(Memories memories) {
        String chosen = (String) names.getSelectedItem();
        memories.names.stream().filter(memory -> !memory.equals(chosen)).forEach(names::addItem);
        // Two clients' projects may have one name, so a memory is never shared unasked.
        for (int number = 2; memories.names.contains(name.getText()); number++) {
            name.setText(open.project.name() + " " + number);
        }
        mayCreate = memories.mayCreate;
        if (!mayCreate) {
            name.setText("Only an admin can add one");
            if (create.isSelected()) {
                (memories.names.size() == 1 ? existing : none).setSelected(true);
            }
        }
        setEnabled(enabled);
    }

    void setEnabled(boolean wanted) {
        enabled = wanted;
        create.setEnabled(enabled && mayCreate);
        existing.setEnabled(enabled && names.getItemCount() > 0);
        none.setEnabled(enabled);
        name.setEnabled(enabled && create.isSelected());
        names.setEnabled(enabled && existing.isSelected());
        learn.setEnabled(enabled && (create.isSelected() || existing.isSelected()));
    }

    /** Reads the form now, for work that is done in the background. */
    Form.Work saving() {
        boolean isNew = create.isSelected();
        boolean chosen = enabled && (isNew || existing.isSelected() || none.isSelected());
        String memory =
                isNew ? name.getText() : existing.isSelected() ? (String) names.getSelectedItem() : null;
        Choice choice = new Choice(memory, learn.isSelected());
        return () -> {
            if (chosen) {
                open.choose(choice, isNew);
            }
            return "";
        };
    }
}
