package tashih.project;

import java.util.List;
import java.util.stream.Collectors;
import tashih.data.Json;

/** Those that a project may choose among. */
public final class Memories {
    public final List<String> names;
    /** On a team's server only admins may. */
    public final boolean mayCreate;

    Memories(Json answer) {
        names = answer.list("memories", Json.class).stream()
                        .map(one -> one.text("name"))
                        .collect(Collectors.toList());
        mayCreate = !answer.flag("restricted");
    }
}
