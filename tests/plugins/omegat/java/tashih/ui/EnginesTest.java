package tashih.ui;

import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.List;
import org.junit.Test;

public class EnginesTest {
    public static final class Other {
        boolean enabled;

        public boolean isEnabled() {
            return enabled;
        }
    }

    private static final class Ours {}

    private static List<Object> engines;

    public static List<Object> getMachineTranslators() {
        return engines;
    }

    private static boolean isAloneAmong(Object... all) {
        engines = Arrays.asList(all);
        return Engines.isOnlyEnabled(EnginesTest.class.getName(), Ours.class);
    }

    @Test
    public void onlyAnEnabledEngineCounts() {
        Other other = new Other();
        assertTrue(isAloneAmong(new Ours(), other));
        other.enabled = true;
        assertFalse(isAloneAmong(new Ours(), other));
    }

    @Test
    public void inDoubtAnotherMayBeEnabled() {
        assertFalse(isAloneAmong());
        assertFalse(isAloneAmong(new Ours(), new Object()));
        assertFalse(Engines.isOnlyEnabled("no.such.List", Ours.class));
    }
}
