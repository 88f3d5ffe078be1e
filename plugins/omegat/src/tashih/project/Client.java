package tashih.project;

import java.io.IOException;
import java.nio.file.Path;
import tashih.outbox.Courier;
import tashih.outbox.Outbox;
import tashih.server.Link;
import tashih.server.LocalServer;
import tashih.server.Settings;

/** What lasts from one project to the next. All of its files are in one folder. */
public final class Client {
    private static final long PARTING_MILLIS = 2000;

    public final Outbox outbox;
    public final Courier courier;
    final Path folder;
    private final LocalServer local;
    private volatile Link link;

    public Client(Path folder, String chosenHome) {
        this.folder = folder;
        local = new LocalServer(folder, chosenHome);
        link = linkFor(Settings.read(settingsFile()));
        outbox = new Outbox(folder.resolve("outbox"));
        courier = new Courier(outbox, this::link);
        courier.start();
    }

    public Link link() {
        return link;
    }

    /** For trying settings out. */
    public Link linkFor(Settings settings) {
        return new Link(settings, local);
    }

    public void use(Settings settings) throws IOException {
        if (!settings.isSameAs(link.settings)) {
            settings.write(settingsFile());
            link = linkFor(settings);
        }
    }

    public void close() throws InterruptedException {
        courier.flush(PARTING_MILLIS);
    }

    private Path settingsFile() {
        return folder.resolve("settings.json");
    }
}
