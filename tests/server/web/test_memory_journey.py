from playwright.sync_api import expect

from server.http.limits import MAX_UPLOAD_BYTES
from tests.memory_helpers import table

pytest_plugins = ["tests.browsers", "tests.servers"]

ROWS = [("Işık <b0>hızı</b0> sabittir.", "Light <b0>sped</b0> is fixed."), ("=cmd()", "<script>x()</script>")]


def test_a_memory_from_its_creation_to_its_end(start, open_page, assert_accessible, tmp_path):
    page = open_page(start("--no-worker"))

    def follow(name):
        page.get_by_role("link", name=name).first.click()

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()

    follow("Memories")
    page.get_by_label("Name").fill("Dergi / 2")
    page.get_by_label("Language pair").fill("tr-en")
    assert_accessible(page)
    press("Create")
    follow("Import a file")
    with (tmp_path / "huge.tmx").open("wb") as huge:
        huge.truncate(MAX_UPLOAD_BYTES)
    page.get_by_label("Files").set_input_files(tmp_path / "huge.tmx")
    expect(page.get_by_role("alert")).to_contain_text("huge.tmx: An upload may have 56 MiB")
    (tmp_path / "old.tsv").write_text(table(*ROWS), encoding="utf-8")
    page.get_by_label("Files").set_input_files(tmp_path / "old.tsv")
    press("Import")
    expect(page.get_by_text("old.tsv: learned 2 segments")).to_be_visible()
    assert_accessible(page)

    follow("Entries")
    expect(page.locator("[data-target]")).to_have_text([target for _, target in ROWS[::-1]])
    page.get_by_label("Search the entries").fill("IŞIK")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("Işık")
    page.wait_for_load_state()
    page.get_by_role("button", name="Correct").focus()
    for word in "speed", "velocity":
        page.keyboard.press("Enter")
        page.get_by_label("Corrected translation").fill(f"Light <b0>{word}</b0> is constant.")
        if word == "speed":
            assert_accessible(page)
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("button", name="Correct")).to_be_focused()
    page.reload()
    expect(page.locator("[data-target]")).to_have_text("Light <b0>velocity</b0> is constant.")

    follow("Glossary")
    page.get_by_label("Turkish term").fill("ölçek")
    page.get_by_label("English translation").fill("gauge")
    press("Add")
    follow("Correct")
    page.get_by_label("Target", exact=True).fill("scale")
    assert_accessible(page)
    page.get_by_label("Target", exact=True).press("Enter")
    expect(page.get_by_text("Saved “ölçek” as “scale”.")).to_be_visible()
    with page.expect_download() as download:
        follow("Download TBX")
    assert download.value.suggested_filename == "Dergi_2.tr-en.glossary.tbx"
    assert "<term>scale</term>" in download.value.path().read_text(encoding="utf-8")

    follow("Forget this memory")
    expect(page.get_by_role("heading", level=2)).to_contain_text("its glossary and its 4 segments")
    assert_accessible(page)
    press("Erase for good")
    expect(page.get_by_text("Erased 4 segments")).to_be_visible()
    expect(page.get_by_role("link", name="Dergi")).to_have_count(0)
