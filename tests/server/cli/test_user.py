import pytest

from server.usecases.signing_in import check_password
from tests.memory_helpers import PAIR, dump
from tmx.store.accounts.credentials import Kind, holder_of
from tmx.store.memories import create_memory

pytest_plugins = ["tests.commands", "tests.databases"]


def test_a_user_from_adding_to_removal(run, each_database):
    store = each_database.store
    create_memory(store, PAIR, "journal", ["default"])
    run("user", "add", "İpek", "--no-password")
    assert "its references: default" in run("user", "grant", "ipek", "Write", "--memory", "journal").out
    assert "not in force" in " ".join(run("user", "list").out.split())
    run("user", "grant", "ipek", "read", "--memory", "default")
    token = run("user", "token", "add", "ipek", "--label", "laptop").out.strip()
    [listed] = run("user", "list", "--json")["users"]
    assert [tuple(held.values()) for held in listed["rights"]] == [
        ("tr-en", "journal", "write", True),
        ("tr-en", "default", "read", True),
    ]
    assert "laptop" in run("user", "token", "list", "ipek").out
    run("user", "revoke", "ipek", "--memory", "journal")
    run("user", "set", "ipek", "--admin")
    visitor = holder_of(store, Kind.TOKEN, token)
    assert (visitor.name, visitor.is_admin, [one.name for one in visitor.grants]) == (
        "İpek",
        True,
        ["default"],
    )
    run("user", "token", "revoke", "ipek", str(listed["tokens"][0]["id"]))
    assert holder_of(store, Kind.TOKEN, token) is None
    run("user", "remove", "ipek")
    assert dump(each_database)["users"] == dump(each_database)["rights"] == []


def test_a_password_comes_from_standard_input_as_any_editor_saves_it(run, sqlite):
    run("user", "add", "ipek", "--no-password")
    run("user", "password", "ipek", stdin="\ufeffdoğru at pil\r\n".encode())
    assert check_password(sqlite.store, "ipek", "doğru at pil", "").password_hash.startswith("scrypt:")


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ("add new", b"", "first line of standard input"),
        ("add new", b"short\n", "8 to 1,000 characters"),
        ("add new", "doğru at pil".encode("cp1254"), "not UTF-8"),
        ("add IPEK --no-password", b"", "ipek already exists"),
        ("add Owner --no-password", b"", "choose another"),
        ("add a\x1bb --no-password", b"", "printable"),
        ("grant nobody read", b"", "no user 'nobody'"),
        ("grant ipek own", b"", "'read', 'write', 'review'"),
        ("grant ipek read --memory jornal --pair tr-en", b"", "no memory 'jornal'"),
        ("revoke ipek --pair tr-en", b"", "no right"),
        ("token revoke ipek 7", b"", "no token 7"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(run, sqlite, arguments, stdin, cause):
    run("user", "add", "ipek", "--no-password")
    before = dump(sqlite)
    [line] = run("user", *arguments.split(), stdin=stdin, status=2).err.splitlines()
    assert cause in line
    assert dump(sqlite) == before


def test_a_link_needs_a_server_or_an_address(run):
    assert "no server is running" in run("token", "--link", status=2).err
    assert "no address" in run("token", "--link", "mt.example.org", status=2).err
    assert run("token", "--link", "https://mt.example.org/").out.startswith("https://mt.example.org/sign-in/")
