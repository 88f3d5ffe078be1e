package tashih.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Small text files that are whole or absent, and that only their owner can read. */
public final class PrivateFiles {
    private PrivateFiles() {}

    public static void write(Path file, Object text) throws IOException {
        Files.createDirectories(file.getParent());
        // A temporary file is made owner-only.
        Path partial = Files.createTempFile(file.getParent(), ".", ".partial");
        try {
            Files.write(partial, text.toString().getBytes(UTF_8));
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    public static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8).replaceFirst("^\ufeff", "").trim();
    }

    /** Null where the file is missing or damaged. */
    public static Json readJson(Path file) {
        try {
            return Json.parse(read(file));
        } catch (IOException unusable) {
            return null;
        }
    }

    /** Sorted by name, and empty where there is no such folder. */
    public static List<Path> list(Path folder, String ending) {
        List<Path> found = new ArrayList<>();
        File[] files = folder.toFile().listFiles((parent, name) -> name.endsWith(ending));
        for (File file : files == null ? new File[0] : files) {
            found.add(file.toPath());
        }
        Collections.sort(found);
        return found;
    }
}
