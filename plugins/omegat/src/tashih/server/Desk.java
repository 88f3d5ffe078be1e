package tashih.server;

import java.util.Arrays;
import java.util.List;
import tashih.data.Json;

/** Where a project's text goes: a server, two languages, and a memory or else the plain model. */
public final class Desk {
    public final String server;
    public final String sourceLang;
    public final String targetLang;
    /** Null for the plain model. */
    public final String memory;

    public Desk(String server, String sourceLang, String targetLang, String memory) {
        this.server = server;
        this.sourceLang = sourceLang;
        this.targetLang = targetLang;
        this.memory = memory;
    }

    public Desk withMemory(String name) {
        return new Desk(server, sourceLang, targetLang, name);
    }

    /** How every request begins. */
    public Json request() {
        return new Json()
                .with("source_lang", sourceLang)
                .with("target_lang", targetLang)
                .with("memory", memory)
                .with("plain", memory == null ? true : null);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Desk && ((Desk) other).parts().equals(parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<String> parts() {
        return Arrays.asList(server, sourceLang, targetLang, memory);
    }
}
