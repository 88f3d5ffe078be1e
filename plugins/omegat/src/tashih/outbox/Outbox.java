package tashih.outbox;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import tashih.data.Json;
import tashih.data.PrivateFiles;

/** Post-edits that the server has not yet acknowledged: one file each, named in order. */
public final class Outbox {
    public final Path refusedFolder;
    private final Path folder;
    private final Map<Path, Letter> waiting = new ConcurrentSkipListMap<>();
    private final Map<Path, Letter> drafts = new ConcurrentHashMap<>();
    private final Set<Path> retracted = ConcurrentHashMap.newKeySet();
    private final Set<Path> unsynced = ConcurrentHashMap.newKeySet();
    private final AtomicLong clock = new AtomicLong();
    private volatile int refused;
    private volatile boolean unwritable;

    public Outbox(Path folder) {
        this.folder = folder;
        refusedFolder = folder.resolve("refused");
    }

    /**
     * Writes a draft, which this run does not send until it is released. It does not wait for the disk. Once
     * the system has the file, killing OmegaT cannot lose it: the next run sends it.
     */
    Path hold(Letter letter) {
        long order = clock.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis()));
        Path file =
                folder.resolve(String.format(Locale.ROOT, "%015d-%s.json", order, letter.edit.text("id")));
        drafts.put(file, letter);
        try {
            PrivateFiles.write(file, letter.file());
        } catch (IOException full) {
            unwritable = true;
        }
        unsynced.add(file);
        return file;
    }

    /** Here and in `retract` it stays a draft to the last, or `reload` could take it for a leftover. */
    void release(Path draft) {
        waiting.put(draft, drafts.get(draft));
        drafts.remove(draft);
    }

    void retract(Path draft) {
        retracted.add(draft);
        drafts.remove(draft);
        draft.toFile().delete();
    }

    /** Oldest first. */
    public List<Letter> waiting() {
        return new ArrayList<>(waiting.values());
    }

    public int refused() {
        return refused;
    }

    /** Whether some letter is in memory alone. */
    public boolean isUnwritable() {
        return unwritable;
    }

    /** Why the latest was refused, or null. */
    public String lastRefusal() {
        List<Path> reasons = PrivateFiles.list(refusedFolder, ".txt");
        try {
            return reasons.isEmpty() ? null : PrivateFiles.read(reasons.get(reasons.size() - 1));
        } catch (IOException removed) {
            return null;
        }
    }

    public void retryRefused() throws IOException {
        for (Path file : PrivateFiles.list(refusedFolder, ".json")) {
            Files.move(file, folder.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            Files.deleteIfExists(reasonFile(file));
        }
    }

    /** Takes up what an earlier run has left. A later version's files are left for that version. */
    Map<Path, Letter> reload() {
        for (Path file : PrivateFiles.list(folder, ".json")) {
            if (!drafts.containsKey(file) && !retracted.contains(file) && !waiting.containsKey(file)) {
                takeUp(file);
            }
        }
        refused = PrivateFiles.list(refusedFolder, ".json").size();
        return waiting;
    }

    /** Makes what still waits safe from a power cut too, and tries again what could not be written. */
    void sync() {
        boolean failed = false;
        for (Path file : unsynced) {
            try {
                Letter draft = drafts.get(file);
                Letter letter = draft == null ? waiting.get(file) : draft;
                if (letter != null) {
                    force(file, letter);
                }
                unsynced.remove(file);
            } catch (IOException full) {
                failed |= !retracted.contains(file);
            }
        }
        // A draft that was retracted meanwhile may just have been written again.
        retracted.removeIf(file -> file.toFile().delete() || !Files.exists(file));
        unwritable = failed;
    }

    void remove(Path file) {
        // If the file cannot go, its letter is sent again, which stores nothing new.
        file.toFile().delete();
        waiting.remove(file);
    }

    void setAside(Path file, String reason) {
        try {
            PrivateFiles.write(reasonFile(file), reason);
            Letter letter = waiting.get(file);
            if (letter != null) {
                force(file, letter);
            }
            Files.move(file, refusedFolder.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            waiting.remove(file);
            refused++;
        } catch (IOException full) {
            unwritable = true;
        }
    }

    private void takeUp(Path file) {
        Json read = PrivateFiles.readJson(file);
        Double version = read == null ? null : read.number("version");
        Letter letter = version == null ? null : Letter.of(read);
        if (version != null && version > Letter.VERSION) {
            return;
        } else if (letter != null) {
            waiting.put(file, letter);
        } else if (Files.exists(file)) {
            setAside(file, "The file is damaged");
        }
    }

    private static void force(Path file, Letter letter) throws IOException {
        if (!Files.exists(file)) {
            PrivateFiles.write(file, letter.file());
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    private Path reasonFile(Path file) {
        return refusedFolder.resolve(file.getFileName().toString().replaceFirst("json$", "txt"));
    }
}
