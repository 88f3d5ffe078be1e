package tashih.ui;

import java.util.List;

/** OmegaT's MT engines. It goes by reflection, since 3.6 has no list of them. */
public final class Engines {
    private Engines() {}

    /** False in doubt, as when the list is missing or lacks our own engine. */
    public static boolean isOnlyEnabled(String listClass, Class<?> ours) {
        try {
            List<?> all = (List<?>) Class.forName(listClass).getMethod("getMachineTranslators").invoke(null);
            for (Object engine : all) {
                if (!ours.isInstance(engine)
                        && (Boolean) engine.getClass().getMethod("isEnabled").invoke(engine)) {
                    return false;
                }
            }
            return all.stream().anyMatch(ours::isInstance);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
            return false;
        }
    }
}
