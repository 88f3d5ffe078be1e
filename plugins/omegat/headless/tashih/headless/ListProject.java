package tashih.headless;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import tashih.data.Json;
import tashih.project.Project;
import tashih.sitting.Segment;
import tashih.sitting.TermFilter;
import tashih.sitting.Translation;

/** An English-German project without OmegaT, for the unit tests and the benchmark. */
public final class ListProject implements Project {
    public final List<String[]> glossary = new CopyOnWriteArrayList<>();
    private final Path folder;
    private final List<String> sources;
    private final Map<Integer, Translation> translations = new ConcurrentHashMap<>();

    public ListProject(Path folder, List<String> sources) {
        this.folder = folder;
        this.sources = new ArrayList<>(sources);
    }

    /** A default translation, which covers each repetition. */
    public void translate(int index, String text, boolean own) {
        for (int other = 0; other < size(); other++) {
            if (sources.get(other).equals(sources.get(index))) {
                long now = System.currentTimeMillis();
                translations.put(other, new Translation(segment(other), text, false, "Ayşe", now, own));
            }
        }
    }

    public void translateAsAlternative(int index, String text) {
        long now = System.currentTimeMillis();
        translations.put(index, new Translation(segment(index), text, true, "Ayşe", now, true));
    }

    @Override
    public String name() {
        return folder.getFileName().toString();
    }

    @Override
    public Path folder() {
        return folder;
    }

    @Override
    public Path tmFolder() {
        return folder.resolve("tm");
    }

    @Override
    public String sourceLang() {
        return "en";
    }

    @Override
    public String targetLang() {
        return "de";
    }

    @Override
    public int size() {
        return sources.size();
    }

    @Override
    public Segment segment(int index) {
        return new Segment(sources.get(index), name(), String.valueOf(index));
    }

    @Override
    public Translation translation(int index) {
        return translations.getOrDefault(index, new Translation(segment(index), null, false, null, 0, false));
    }

    @Override
    public List<Json> terms(String source) {
        return new TermFilter().hits(source, glossary);
    }
}
