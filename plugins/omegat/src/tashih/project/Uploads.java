package tashih.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import tashih.data.Json;
import tashih.server.Trouble;

/** Sending what was translated before: the project's own translations, and files of its tm folder. */
public final class Uploads {
    private static final int MOST_MEBIBYTES = 56;

    private final Client client;
    private final OpenProject open;

    public Uploads(Client client, OpenProject open) {
        this.client = client;
        this.open = open;
    }

    /** Relative to the tm folder. */
    public static List<Path> files(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return Collections.emptyList();
        }
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(file -> Files.isRegularFile(file) && folded(file).matches(".*\\.tmx(\\.gz)?"))
                    .map(folder::relativize)
                    .sorted()
                    .collect(Collectors.toList());
        } catch (UncheckedIOException unreadable) {
            throw unreadable.getCause();
        }
    }

    /** OmegaT keeps MT, doubtful memories and other languages in folders with these names. */
    public static boolean isTrusted(Path file) {
        return !folded(file).matches("(.*/)?(mt/|penalty-|tmx2source/).*");
    }

    /** Each says how it went. */
    public String sendTranslations() throws IOException {
        Project project = open.project;
        open.sendAll();
        String tmx = Tmx.of(open.translations(), project.sourceLang(), project.targetLang());
        return send(project.name() + ".tmx", new ByteArrayInputStream(tmx.getBytes(UTF_8)), false);
    }

    public String sendFile(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(open.project.tmFolder().resolve(file))) {
            String name = file.getFileName().toString().replaceFirst("(?i)\\.gz$", "");
            return send(name, in, folded(file).endsWith(".gz"));
        }
    }

    private String send(String name, InputStream in, boolean packed) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream out = packed ? body : new GZIPOutputStream(body)) {
            byte[] chunk = new byte[1 << 16];
            for (int size; (size = in.read(chunk)) > 0; ) {
                out.write(chunk, 0, size);
                if (body.size() > MOST_MEBIBYTES << 20) {
                    throw new Trouble("Too large to send; give it to \"tashih learn\"");
                }
            }
        }
        // Once the server has the edits that are on their way, it knows them again in the file.
        if (open.desk().memory == null || !delivered()) {
            throw new Trouble("The server must have the latest edits first; try again when it answers");
        }
        Json answer = client.link().upload(open.desk(), name, body.toByteArray());
        Double known = answer.object("skipped").number("known");
        return answer.number("added").intValue() + " added"
                + (known == null ? "" : ", " + known.intValue() + " known");
    }

    private boolean delivered() {
        try {
            client.courier.flush(60_000);
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
        }
        return client.courier.unsent(open.desk()).isEmpty();
    }

    private static String folded(Path file) {
        return file.toString().replace('\\', '/').toLowerCase(Locale.ROOT);
    }
}
