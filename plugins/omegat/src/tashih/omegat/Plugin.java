package tashih.omegat;

import org.omegat.core.Core;
import org.omegat.core.CoreEvents;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.core.events.IApplicationEventListener;
import org.omegat.core.events.IEntryEventListener;
import org.omegat.core.events.IProjectEventListener;
import org.omegat.util.Preferences;

/** The entry class. In console mode no startup event comes, and so nothing is started. */
public final class Plugin implements IApplicationEventListener, IProjectEventListener, IEntryEventListener {
    static volatile Workbench workbench;

    public static void loadPlugins() {
        if (!Preferences.existsPreference(Engine.PREFERENCE)) {
            Preferences.setPreference(Engine.PREFERENCE, Boolean.TRUE);
        }
        Core.registerMachineTranslationClass(Engine.class);
        // Registered now, the listeners run before the MT pane's.
        Plugin listener = new Plugin();
        CoreEvents.registerApplicationEventListener(listener);
        CoreEvents.registerProjectChangeListener(listener);
        CoreEvents.registerEntryEventListener(listener);
    }

    public static void unloadPlugins() {}

    @Override
    public void onApplicationStartup() {
        workbench = new Workbench();
    }

    @Override
    public void onApplicationShutdown() {
        if (workbench != null) {
            workbench.shutDown();
        }
    }

    @Override
    public void onProjectChanged(PROJECT_CHANGE_TYPE change) {
        if (workbench != null) {
            boolean saved = change == PROJECT_CHANGE_TYPE.SAVE || change == PROJECT_CHANGE_TYPE.COMPILE;
            workbench.projectChanged(saved);
        }
    }

    @Override
    public void onEntryActivated(SourceTextEntry entry) {
        if (workbench != null) {
            workbench.activated(entry);
        }
    }

    @Override
    public void onNewFile(String name) {}
}
