package tashih.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import tashih.data.Json;
import tashih.data.PrivateFiles;
import tashih.server.Desk;

/**
 * A project's memory, and whether it learns. It is kept outside the project, under the project's folder and a
 * random mark left in it: a copy made for another client, or a new project in an old folder, is asked anew.
 */
public final class Choice {
    /** Null for plain suggestions. */
    public final String memory;
    public final boolean learn;

    public Choice(String memory, boolean learn) {
        this.memory = memory;
        this.learn = learn && memory != null;
    }

    /** Null where none has been made. */
    static Choice read(Path folder, Path project, Desk desk) {
        try {
            Json saved = PrivateFiles.readJson(file(folder, project, desk));
            return saved == null ? null : new Choice(saved.text("memory"), saved.flag("learn"));
        } catch (IOException unmarked) {
            return null;
        }
    }

    void write(Path folder, Path project, Desk desk) throws IOException {
        if (!Files.exists(mark(project))) {
            Files.createDirectories(mark(project).getParent());
            Files.write(mark(project), UUID.randomUUID().toString().getBytes(UTF_8));
        }
        Json saved = new Json().with("project", project.toString()).with("server", desk.server);
        PrivateFiles.write(file(folder, project, desk), saved.with("memory", memory).with("learn", learn));
    }

    private static Path file(Path folder, Path project, Desk desk) throws IOException {
        String mark = PrivateFiles.read(mark(project));
        String key = String.join(
                "\n", mark, project.toRealPath().toString(), desk.server, desk.sourceLang, desk.targetLang);
        return folder.resolve("projects").resolve(UUID.nameUUIDFromBytes(key.getBytes(UTF_8)) + ".json");
    }

    private static Path mark(Path project) {
        return project.resolve("omegat").resolve("tashih.id");
    }
}
