package tashih.project;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static tashih.FakeServer.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import tashih.FakeServer;
import tashih.data.Json;
import tashih.headless.ListProject;

public class OpenProjectTest {
    private static final List<String> SOURCES = Arrays.asList("One", "Two", "Three", "Four", "One");

    @Rule public final FakeServer server = new FakeServer();
    @Rule public final TemporaryFolder folder = new TemporaryFolder();
    private Client client;
    private ListProject project;
    private OpenProject open;

    @Before
    public void openProject() throws IOException {
        client = new Client(folder.newFolder().toPath(), null);
        client.use(server.settings());
        project = new ListProject(folder.newFolder().toPath(), SOURCES);
        open = opened(project);
    }

    @After
    public void closeProject() {
        open.disconnect();
    }

    private OpenProject opened(ListProject which) {
        OpenProject opened = new OpenProject(client, which, () -> {});
        opened.connect();
        return opened;
    }

    private void learn() throws IOException {
        open.choose(new Choice("client", true), false);
    }

    private String visit(int index) throws InterruptedException {
        open.activate(index);
        return open.sitting.suggestion(SOURCES.get(index), true);
    }

    /** As Ctrl+S, which commits the segment and opens it again. */
    private void save(int index, String text) {
        project.translate(index, text, true);
        open.activate(index);
        open.reviewAll();
    }

    /** The one that follows has been asked for, so the next is held. */
    private void awaitPrefetch() throws InterruptedException {
        await(() -> prefetched().size() >= 2);
    }

    private List<String> prefetched() {
        return server.requests("translate").stream().filter(one -> one.flag("prefetch"))
                .map(one -> one.list("segments", Json.class).get(0).text("text"))
                .collect(Collectors.toList());
    }

    private List<String> stored(String field) throws InterruptedException {
        client.courier.flush(120_000);
        return server.stored.stream().map(edit -> edit.text(field)).collect(Collectors.toList());
    }

    @Test
    public void untilAMemoryIsChosenSuggestionsArePlainAndNothingIsLearnedEvenLater() throws Exception {
        visit(0);
        assertTrue(server.requests.stream().allMatch(one -> one.flag("plain") && one.text("memory") == null));
        project.translate(0, "Eins", true);
        visit(1);
        project.translate(2, "Drei", true);
        open.choose(new Choice("client", false), false);
        project.translate(1, "Zwei", true);
        learn();
        open.reviewAll();
        assertTrue(stored("target").isEmpty());
    }

    @Test
    public void aChoiceIsRememberedButNotForACopyOrANewProjectInTheSameFolder() throws Exception {
        learn();
        assertEquals("client", opened(project).choice().memory);
        Path copy = folder.newFolder().toPath();
        Path mark = project.folder().resolve("omegat/tashih.id");
        Files.copy(mark, Files.createDirectory(copy.resolve("omegat")).resolve("tashih.id"));
        assertNull(opened(new ListProject(copy, SOURCES)).choice());
        Files.delete(mark);
        assertNull(opened(project).choice());
    }

    @Test
    public void aPrefetchedSuggestionIsShownOnceTheServerHasVouchedForIt() throws Exception {
        learn();
        visit(0);
        awaitPrefetch();
        project.translate(0, "Eins", true);
        assertEquals("Two after 0", visit(1));
        assertFalse(server.requests("stale").isEmpty());
    }

    @Test
    public void aStaleOneIsReplacedAfterTheEditHasArrived() throws Exception {
        learn();
        visit(0);
        awaitPrefetch();
        project.translate(0, "Eins", true);
        server.stale = true;
        assertEquals("Two after 1", visit(1));
    }

    @Test
    public void whileSuggestionsGoStaleOnlyTheNearestIsFetchedAgain() throws Exception {
        learn();
        visit(0);
        await(() -> prefetched().size() == 3);
        server.stale = true;
        visit(1);
        await(() -> prefetched().size() >= 5);
        assertEquals(Arrays.asList("Two", "Three", "Four", "Three", "Three"), prefetched().subList(0, 5));
    }

    @Test
    public void aNewGlossaryTermMakesOneStaleAndIsSentAlong() throws Exception {
        learn();
        visit(0);
        awaitPrefetch();
        project.glossary.add(new String[] {"two", "zwo"});
        visit(1);
        assertTrue(server.requests("translate").stream().anyMatch(one -> one.toString().contains("zwo")));
    }

    @Test
    public void savingHalfWayGivesOneEditWithTheFirstSuggestionAndAllTheTime() throws Exception {
        learn();
        visit(0);
        Thread.sleep(300);
        save(0, "Ei");
        assertTrue(stored("id").isEmpty());
        assertEquals("One after 0", visit(0));
        project.translate(0, "Eins", true);
        visit(1);
        assertEquals(Arrays.asList("Eins"), stored("target"));
        assertEquals(Arrays.asList("One after 0"), stored("mt"));
        assertTrue(server.stored.get(0).number("seconds") >= 0.3);
    }

    @Test
    public void emptyingRetractsADraftAndClosingSendsOne() throws Exception {
        learn();
        visit(0);
        save(0, "Ei");
        save(0, null);
        visit(1);
        save(1, "Zwei");
        open.disconnect();
        assertEquals(Arrays.asList("Zwei"), stored("target"));
    }

    @Test
    public void afterAKillTheNextRunSendsTheLastDraft() throws Exception {
        learn();
        visit(0);
        save(0, "Ei");
        save(0, "Eins");
        new Client(client.folder, null).close();
        await(() -> !server.stored.isEmpty());
        assertEquals(Arrays.asList("Eins"), stored("target"));
    }

    @Test
    public void anAlternativeDoesNotReplaceTheDraftOfADefault() throws Exception {
        learn();
        visit(0);
        save(0, "Eins");
        project.translateAsAlternative(0, "Eine");
        open.sendAll();
        assertEquals(Arrays.asList("Eins", "Eine"), stored("target"));
    }

    @Test
    public void onlyASegmentWithAnAlternativeIsAskedForByItsPlace() throws Exception {
        project.translate(0, "Eins", true);
        project.translateAsAlternative(4, "Eine");
        learn();
        visit(0);
        visit(4);
        List<String> places = server.requests("translate").stream()
                .map(one -> one.list("segments", Json.class).get(0))
                .filter(one -> one.text("text").equals("One"))
                .map(one -> one.text("place")).collect(Collectors.toList());
        assertEquals(Arrays.asList(null, "4"), places);
    }

    @Test
    public void onlyTheTranslatorsOwnNewTextIsSent() throws Exception {
        learn();
        project.translate(0, visit(0), true);
        visit(1);
        project.translate(1, "Two", true);
        visit(2);
        project.translate(2, " ", true);
        project.translate(3, "From a colleague", false);
        visit(0);
        open.reviewAll();
        assertEquals(Arrays.asList("One after 0"), stored("target"));
    }

    @Test
    public void aScanFindsEachChangeOnceAndLeavesTheOpenRepetitionItsSuggestion() throws Exception {
        learn();
        visit(4);
        project.translate(4, "Eins", true);
        project.translate(2, "Drei", true);
        open.reviewAll();
        open.sendAll();
        client.courier.flush(120_000);
        server.stored.sort(Comparator.comparing(edit -> edit.text("source")));
        assertEquals(Arrays.asList("4", "2"), stored("place"));
        assertEquals(Arrays.asList("One after 0", null), stored("mt"));
    }

    @Test
    public void aBusyServerIsToldCalmlyTakesTheEditsAndThenGivesTheSuggestion() throws Exception {
        learn();
        server.tooMuch = request -> request.flag("prefetch");
        visit(0);
        await(() -> server.requests("translate").size() >= 2);
        assertEquals("Tashih: client, learning", Status.of(client, open).text);
        server.tooMuch = request -> "translate".equals(request.text("route"));
        project.translate(0, "Eins", true);
        FutureTask<String> pane = new FutureTask<>(() -> visit(1));
        new Thread(pane).start();
        await(() -> Status.of(client, open).text.equals("Tashih: The server is busy; asking again shortly…"));
        assertNull(Status.of(client, open).trouble);
        assertEquals(Arrays.asList("Eins"), stored("target"));
        server.tooMuch = request -> false;
        assertEquals("Two after 1", pane.get());
        assertFalse(Status.of(client, open).text.contains("busy"));
        await(() -> prefetched().contains("Four"));
        assertEquals(1, server.requests("prepare").stream().filter(one -> !one.flag("plain")).count());
    }

    @Test
    public void aDownloadAndAnOutageAreToldAndTheSuggestionComesAfterThem() throws Exception {
        server.readiness = new Json().with("stage", "downloading").with("done", 30).with("total", 120);
        learn();
        FutureTask<String> pane = new FutureTask<>(() -> visit(0));
        new Thread(pane).start();
        await(() -> Status.of(client, open).text.equals("Tashih: downloading, 25%…"));
        server.failure = 502;
        await(() -> Status.of(client, open).text.equals("Tashih: The server is not answering."));
        server.readiness = new Json().with("ready", true);
        server.failure = 0;
        assertEquals("One after 0", pane.get());
        assertEquals("Tashih: client, learning", Status.of(client, open).text);
    }
}
