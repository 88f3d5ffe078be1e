package tashih.outbox;

import tashih.data.Json;
import tashih.server.Desk;

/** A post-edit, with where it is to go. On disk this is a released format: see docs/plugin.md. */
public final class Letter {
    static final int VERSION = 1;

    public final Desk desk;
    /** As the API takes it. */
    public final Json edit;

    public Letter(Desk desk, Json edit) {
        this.desk = desk;
        this.edit = edit;
    }

    /** Null if it lacks a part. */
    static Letter of(Json file) {
        Desk desk = new Desk(
                file.text("server"), file.text("source_lang"), file.text("target_lang"), file.text("memory"));
        Json edit = file.object("edit");
        return desk.server == null || desk.memory == null || edit.text("id") == null
                ? null : new Letter(desk, edit);
    }

    Json file() {
        return desk.request().with("version", VERSION).with("server", desk.server).with("edit", edit);
    }
}
