package tashih.omegat;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.omegat.core.Core;
import org.omegat.core.data.EntryKey;
import org.omegat.core.data.IProject;
import org.omegat.core.data.ProjectProperties;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.core.data.TMXEntry;
import org.omegat.gui.glossary.GlossaryEntry;
import org.omegat.util.Language;
import org.omegat.util.Preferences;
import tashih.data.Json;
import tashih.project.Project;
import tashih.sitting.Segment;
import tashih.sitting.TermFilter;
import tashih.sitting.Translation;

/** Keeps OmegaT's own object, which still answers after the project has been closed. */
final class OmegatProject implements Project {
    final IProject project;
    private final ProjectProperties properties;
    private final List<SourceTextEntry> entries;
    private final String name;
    private final String sourceLang;
    private final String targetLang;
    private final TermFilter filter = new TermFilter();

    OmegatProject(IProject project) {
        this.project = project;
        properties = project.getProjectProperties();
        entries = new ArrayList<>(project.getAllEntries());
        name = folder().getFileName().toString();
        sourceLang = tag(properties.getSourceLanguage());
        targetLang = tag(properties.getTargetLanguage());
    }

    /** Events come after the fact, so an entry may belong to the project before. Then it is -1. */
    int indexOf(SourceTextEntry entry) {
        int index = entry.entryNum() - 1;
        return index >= 0 && index < size() && entries.get(index) == entry ? index : -1;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Path folder() {
        return Paths.get(properties.getProjectRoot()).toAbsolutePath().normalize();
    }

    @Override
    public Path tmFolder() {
        return Paths.get(properties.getTMRoot());
    }

    @Override
    public String sourceLang() {
        return sourceLang;
    }

    @Override
    public String targetLang() {
        return targetLang;
    }

    @Override
    public int size() {
        return entries.size();
    }

    /** Numbers shift when a project is reloaded, so the place is made from the key. */
    @Override
    public Segment segment(int index) {
        SourceTextEntry entry = entries.get(index);
        EntryKey key = entry.getKey();
        String context =
                Integer.toHexString(Objects.hash(entry.getSrcText(), key.id, key.path, key.prev, key.next));
        String place = key.id == null || key.id.length() > 100 ? context : key.id + " " + context;
        return new Segment(entry.getSrcText(), name + "/" + key.file, place);
    }

    @Override
    public Translation translation(int index) {
        TMXEntry info = project.getTranslationInfo(entries.get(index));
        // A fuzzy match that OmegaT put in by itself begins with this mark until it is edited.
        String mark = Preferences.getPreference("wf_explanatoryText");
        boolean unread =
                info.translation != null && !mark.trim().isEmpty() && info.translation.startsWith(mark);
        boolean own = info.linked == null && info.changer != null
                && (info.changer.equals(Preferences.getPreference("team_Author"))
                        || info.changer.equals(System.getProperty("user.name")));
        String text = unread ? null : info.translation;
        return new Translation(
                segment(index), text, !info.defaultTranslation, info.changer, info.changeDate, own);
    }

    @Override
    public List<Json> terms(String source) {
        List<String[]> rows = new ArrayList<>();
        for (GlossaryEntry entry : glossary(source)) {
            String[] targets = entry.getLocTerms(true);
            String[] row = new String[1 + targets.length];
            row[0] = entry.getSrcText();
            System.arraycopy(targets, 0, row, 1, targets.length);
            rows.add(row);
        }
        return filter.hits(source, rows);
    }

    /** All of it, unmatched. Once another project has been opened, it is another client's. */
    private List<GlossaryEntry> glossary(String source) {
        if (Core.getProject() != project) {
            return new ArrayList<>();
        }
        List<GlossaryEntry> all = Core.getGlossaryManager().getGlossaryEntries(source);
        return Core.getProject() == project ? all : new ArrayList<>();
    }

    /** 3.6 writes EN-US. */
    private static String tag(Language language) {
        return Locale.forLanguageTag(language.getLanguage().replace('_', '-')).toLanguageTag();
    }
}
