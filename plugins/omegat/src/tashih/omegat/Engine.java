package tashih.omegat;

import java.awt.Window;
import org.omegat.core.machinetranslators.BaseTranslate;
import org.omegat.util.Language;
import tashih.project.OpenProject;

/** Answers the MT pane, on a thread that OmegaT starts for each segment. */
public final class Engine extends BaseTranslate {
    static final String PREFERENCE = "allow_tashih";

    @Override
    public String getName() {
        return "Tashih";
    }

    @Override
    protected String getPreferenceName() {
        return PREFERENCE;
    }

    @Override
    protected String translate(Language source, Language target, String text) {
        return suggestion(text, true);
    }

    /** Asked when fetching is switched off, and by 6.1 first of all. */
    @Override
    public String getCachedTranslation(Language source, Language target, String text) {
        return isEnabled() ? suggestion(text, false) : null;
    }

    /** Versions after 3.6 call this and the next from their Preferences. */
    public boolean isConfigurable() {
        return true;
    }

    public void showConfigurationUI(Window parent) {
        Plugin.workbench.showSettings(parent);
    }

    private static String suggestion(String text, boolean mayAsk) {
        OpenProject open = Plugin.workbench == null ? null : Plugin.workbench.open();
        try {
            return open == null ? null : open.sitting.suggestion(text, mayAsk);
        } catch (InterruptedException movedOn) {
            Thread.currentThread().interrupt();
            return null;
        }
    }
}
