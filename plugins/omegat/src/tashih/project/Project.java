package tashih.project;

import java.nio.file.Path;
import java.util.List;
import tashih.data.Json;
import tashih.sitting.Segment;
import tashih.sitting.Translation;

/** All that the plugin's logic knows of OmegaT's open project. Segments count from 0. */
public interface Project {
    String name();

    Path folder();

    Path tmFolder();

    String sourceLang();

    String targetLang();

    int size();

    Segment segment(int index);

    Translation translation(int index);

    /** The glossary's hits, as the API takes them. */
    List<Json> terms(String source);
}
