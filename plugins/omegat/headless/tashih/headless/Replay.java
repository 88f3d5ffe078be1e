package tashih.headless;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import tashih.data.Json;
import tashih.data.PrivateFiles;
import tashih.project.Choice;
import tashih.project.Client;
import tashih.project.OpenProject;

/**
 * Works through the projects of a plan as a translator would, and prints each wait. See
 * benchmarks/sitting.py.
 */
public final class Replay {
    private Replay() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Paths.get(arguments[0]);
        Json plan = Json.parse(PrivateFiles.read(folder.resolve("plan.json")));
        Client client = new Client(folder.resolve("plugin"), plan.text("home"));
        for (Json paper : plan.list("papers", Json.class)) {
            List<String> sources = paper.list("sources", String.class);
            List<String> targets = paper.list("targets", String.class);
            ListProject project = new ListProject(folder.resolve(paper.text("name")), sources);
            OpenProject open = new OpenProject(client, project, () -> {});
            open.choose(new Choice(project.name(), true), false);
            for (int index = 0; index < targets.size(); index++) {
                long opened = System.currentTimeMillis();
                long start = System.nanoTime();
                // As in OmegaT, this also puts the segment just confirmed into the outbox.
                open.activate(index);
                if (open.sitting.suggestion(sources.get(index), true) == null) {
                    throw new IOException(open.sitting.trouble());
                }
                Json wait =
                        new Json().with("seconds", (System.nanoTime() - start) / 1e9).with("opened", opened);
                System.out.println(wait.with("paper", project.name()).with("index", index));
                Thread.sleep(Math.round(1000 * plan.number("seconds")));
                project.translate(index, targets.get(index), true);
            }
            open.disconnect();
        }
        client.close();
    }
}
