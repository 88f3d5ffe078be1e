package tashih.project;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tashih.server.Desk;
import tashih.server.Link;
import tashih.server.Trouble;
import tashih.sitting.Segment;
import tashih.sitting.Sitting;
import tashih.sitting.Translation;

/** A project joined to its memory. */
public final class OpenProject {
    private static final int AHEAD = 3;
    private static final int FARTHEST = 500;

    public final Project project;
    public final Sitting sitting;
    private final Client client;
    private final Runnable outdated;
    private volatile int open = -1;
    private volatile Choice choice;
    private volatile Desk desk;
    private Link link;

    /** `outdated` runs when the suggestion on show no longer fits the settings. */
    public OpenProject(Client client, Project project, Runnable outdated) {
        this.client = client;
        this.project = project;
        this.outdated = outdated;
        sitting = new Sitting(client.courier, project::terms, translations());
    }

    /** Null until the translator has chosen. */
    public Choice choice() {
        return choice;
    }

    public Desk desk() {
        return desk;
    }

    /** Follows the settings as they are now. Until a memory is chosen it is the plain model that answers. */
    public synchronized void connect() {
        Link now = client.link();
        Desk plain = plainDesk(now);
        Choice saved = Choice.read(client.folder, project.folder(), plain);
        Desk chosen = plain.withMemory(saved == null ? null : saved.memory);
        boolean learn = saved != null && saved.learn;
        boolean same = now == link && chosen.equals(desk) && learn == (choice != null && choice.learn);
        choice = saved;
        if (!same) {
            // What was changed under the old settings is dealt with under them.
            if (link != null) {
                reviewAll();
            }
            link = now;
            desk = chosen;
            if (sitting.connect(link, desk, learn)) {
                outdated.run();
            }
        }
    }

    public synchronized void disconnect() {
        reviewAll();
        sitting.leave();
        sitting.disconnect();
        link = null;
    }

    public Memories memories() throws Trouble {
        Link now = client.link();
        return new Memories(now.get(plainDesk(now), "memories"));
    }

    public void choose(Choice wanted, boolean create) throws IOException {
        Link now = client.link();
        Desk plain = plainDesk(now);
        String name = create
                ? now.post(plain, "memories", plain.request().with("name", wanted.memory)).text("name")
                : wanted.memory;
        new Choice(name, wanted.learn).write(client.folder, project.folder(), plain);
        connect();
    }

    public void activate(int index) {
        reviewOpen();
        open = index;
        sitting.open(project.segment(index), upcoming(index));
    }

    public void reviewOpen() {
        int index = open;
        if (index >= 0) {
            sitting.review(() -> project.translation(index));
        }
    }

    /** Finds what changed outside the open segment, as by Replace All. */
    public void reviewAll() {
        for (int each = 0; each < project.size(); each++) {
            int index = each;
            sitting.review(() -> {
                // A repetition of the open segment must not take its confirmation, which has the MT.
                Translation found = project.translation(index);
                boolean repeats = open >= 0 && !found.alternative
                        && found.segment.source.equals(project.segment(open).source)
                        && !project.translation(open).alternative;
                return repeats ? project.translation(open) : found;
            });
        }
    }

    /** Puts all that has been committed on its way, the open segment's draft too. */
    public void sendAll() {
        reviewAll();
        sitting.sendDraft();
    }

    List<Translation> translations() {
        List<Translation> all = new ArrayList<>();
        for (int index = 0; index < project.size(); index++) {
            all.add(project.translation(index));
        }
        return all;
    }

    /** The very next, for Enter, and the next untranslated ones. */
    private List<Segment> upcoming(int index) {
        List<Segment> next = new ArrayList<>();
        int end = Math.min(project.size(), index + FARTHEST);
        for (int other = index + 1; other < end && next.size() < AHEAD; other++) {
            if (other == index + 1 || project.translation(other).isBlank()) {
                next.add(project.segment(other));
            }
        }
        return next;
    }

    private Desk plainDesk(Link to) {
        return new Desk(to.id(), project.sourceLang(), project.targetLang(), null);
    }
}
