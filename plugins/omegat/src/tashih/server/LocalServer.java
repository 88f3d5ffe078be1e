package tashih.server;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import tashih.data.Json;
import tashih.data.PrivateFiles;

/** Finds this user's server, or starts one, by what `tashih omegat install` has left in launch.json. */
public final class LocalServer {
    static final String STARTING = "Starting the server";
    private static final long RESTART_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Path folder;
    private final Json launch;
    private final String home;
    private Process process;
    private long startedAt;

    /** `chosenHome` is OmegaT's own TASHIH_HOME, if it has one. */
    public LocalServer(Path folder, String chosenHome) {
        Json written = PrivateFiles.readJson(folder.resolve("launch.json"));
        this.folder = folder;
        launch = written == null ? new Json() : written;
        home = chosenHome == null || chosenHome.isEmpty()
                ? launch.object("environment").text("TASHIH_HOME")
                : Paths.get(chosenHome).toAbsolutePath().toString();
    }

    String id() {
        return "local:" + home;
    }

    Server find(boolean mayStart) throws IOException {
        if (home == null) {
            throw new Trouble("No server is known. Run \"tashih omegat install\", or give an address");
        }
        IOException silent = null;
        for (Path file : PrivateFiles.list(Paths.get(home, "servers"), ".address")) {
            try {
                Server server = new Server(
                        PrivateFiles.read(file), PrivateFiles.read(Paths.get(home, "token")), true);
                server.demandProof();
                return server;
            } catch (SocketTimeoutException busy) {
                silent = busy;
            } catch (IOException gone) {
                // Left by a server that was killed.
            }
        }
        if (silent != null) {
            throw silent;
        }
        throw new Trouble(mayStart ? start() : "The server is not running");
    }

    /** Says how it stands. The server stops by itself once OmegaT has ended. */
    private synchronized String start() throws IOException {
        List<String> command = launch.list("command", String.class);
        Path log = folder.resolve("server.log");
        if (command.isEmpty()) {
            return "The server is not running";
        } else if (process != null && process.isAlive()) {
            return STARTING;
        } else if (process != null && System.nanoTime() - startedAt < RESTART_NANOS) {
            String output = PrivateFiles.read(log);
            int cause = output.lastIndexOf("tashih: ");
            return "The server has stopped" + (cause < 0 ? "" : output.substring(cause + "tashih".length()));
        }
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        Map<String, String> environment = builder.environment();
        Json recorded = launch.object("environment");
        recorded.names().forEach(name -> environment.putIfAbsent(name, recorded.text(name)));
        environment.put("TASHIH_HOME", home);
        try {
            process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        } catch (IOException missing) {
            return "The server cannot be started. Run \"tashih omegat install\" again";
        }
        startedAt = System.nanoTime();
        return STARTING;
    }
}
