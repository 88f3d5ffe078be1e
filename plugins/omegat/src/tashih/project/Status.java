package tashih.project;

import tashih.outbox.Outbox;
import tashih.server.Link;
import tashih.server.Trouble;

/** The line in the status bar. */
public final class Status {
    public final String text;
    /** Its cause, without the counts that change while it lasts. Null when all is well. */
    public final String trouble;

    private Status(String text, String trouble) {
        this.text = "Tashih: " + text;
        this.trouble = trouble;
    }

    /** `open` is null between projects. */
    public static Status of(Client client, OpenProject open) {
        Outbox outbox = client.outbox;
        String progress = open == null ? null : open.sitting.progress();
        String trouble = open == null ? null : open.sitting.trouble();
        trouble = trouble == null ? client.courier.trouble() : trouble;
        int waiting = outbox.waiting().size();
        if (outbox.isUnwritable()) {
            String cause = "Edits cannot be written to disk";
            return new Status(cause + ". Keep OmegaT open until the server has them.", cause);
        } else if (progress != null || Link.isStarting(trouble)) {
            return new Status((progress == null ? trouble : progress) + "…", null);
        } else if (Trouble.BUSY.equals(trouble)) {
            return new Status(trouble + "; asking again shortly…", null);
        } else if (trouble != null) {
            return new Status(
                    trouble + "." + (waiting == 0 ? "" : " " + edits(waiting) + " kept for later."), trouble);
        } else if (outbox.refused() > 0) {
            String refusal = edits(outbox.refused()) + " refused and kept aside; click here";
            String text = open == null ? refusal : working(open) + ". " + refusal;
            return new Status(text, "The server refused an edit");
        }
        return new Status(open == null ? "no project" : working(open), null);
    }

    public static String edits(long count) {
        return count + (count == 1 ? " edit" : " edits");
    }

    private static String working(OpenProject open) {
        Choice choice = open.choice();
        if (choice == null || choice.memory == null) {
            return "plain suggestions, nothing is learned";
        }
        String scores = open.sitting.scores();
        return choice.memory
                + (!choice.learn ? ", not learning" : scores == null ? ", learning" : ", " + scores);
    }
}
