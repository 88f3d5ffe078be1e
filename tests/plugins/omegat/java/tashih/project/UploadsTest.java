package tashih.project;

import static org.junit.Assert.assertEquals;

import java.io.StringReader;
import java.nio.file.Path;
import java.util.Arrays;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import tashih.data.PrivateFiles;
import tashih.headless.ListProject;
import tashih.sitting.Translation;

public class UploadsTest {
    @Rule public final TemporaryFolder folder = new TemporaryFolder();

    @Test
    public void machineTranslationAndPenalisedMemoriesAreUnticked() throws Exception {
        Path tm = folder.getRoot().toPath();
        for (String name : "A.TMX MT/b.tmx auto/c.tmx.gz mt.tmx notes.txt x/penalty-010/d.tmx".split(" ")) {
            PrivateFiles.write(tm.resolve(name), "");
        }
        assertEquals(5, Uploads.files(tm).size());
        Object[] ticked = Uploads.files(tm).stream().filter(Uploads::isTrusted).toArray();
        assertEquals("[A.TMX, auto/c.tmx.gz, mt.tmx]", Arrays.toString(ticked));
    }

    @Test
    public void theProjectsTmxHasEachTranslationOnceAndAnyTextStaysText() throws Exception {
        ListProject project = new ListProject(folder.getRoot().toPath(), Arrays.asList("a", "a", "b", "c"));
        project.translate(0, "<b0>R&D</b0>\u0001\"\ud83d\ude00", true);
        project.translate(2, "b", true);
        Translation[] all = new Translation[project.size()];
        Arrays.setAll(all, project::translation);
        InputSource tmx = new InputSource(new StringReader(Tmx.of(Arrays.asList(all), "en", "de")));
        NodeList texts = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(tmx)
                .getElementsByTagName("seg");
        assertEquals(2, texts.getLength());
        assertEquals("<b0>R&D</b0> \"\ud83d\ude00", texts.item(1).getTextContent());
    }
}
