"""The manual names only commands, options, files and headings that exist."""

import re
from functools import cache
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
from markdown_it import MarkdownIt

from server.cli.main import tashih

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z0-9-]*")
COMMAND = re.compile(r"(?:(?<=^)|(?<=[ (_]))tashih ([^|>#)\n]*)", re.MULTILINE)
SCRIPT = re.compile(r"(?:^|-m )((?:benchmarks|plugins)\.[a-z_.]+)([^#\n]*)", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def tokens_of(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def code_of(page, *kinds):
    return [token.content.replace("\\\n", "") for token in tokens_of(page) if token.type in kinds]


def anchors_of(page):
    tokens = tokens_of(page)
    titles = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(page):
    targets = [token.attrGet("href") or token.attrGet("src") for token in tokens_of(page)]
    return [unquote(target).partition("#") for target in targets if target and "://" not in target]


def subcommands(command):
    context = click.Context(command)
    names = command.list_commands(context) if isinstance(command, click.Group) else []
    return {name: command.get_command(context, name) for name in names}


def options_of(command):
    return {name for one in command.params for name in one.opts + one.secondary_opts} | {"--help"}


def all_options(command):
    return options_of(command).union(*map(all_options, subcommands(command).values()))


def faults_in(line):
    command, words = tashih, line.split()
    for word in takewhile(re.compile("[a-z]+").fullmatch, words):
        if known := subcommands(command):
            if word not in known:
                return [word]
            command = known[word]
    return [option for option in OPTION.findall(line) if option not in options_of(command)]


@cache
def source_of(folder):
    return "".join(path.read_text(encoding="utf-8") for path in (ROOT / folder).rglob("*.py"))


def test_a_wrong_command_or_option_is_found():
    lines = "memory forget --import 3", "memory erase", "user token add ayse --pair tr-en", "lern x"
    assert list(map(faults_in, lines)) == [[], ["erase"], ["--pair"], ["lern"]]


@each_page
def test_commands_and_their_options_exist(page):
    spans, commands = code_of(page, "code_inline"), subcommands(tashih)
    lines = [line for code in spans + code_of(page, "fence", "code_block") for line in COMMAND.findall(code)]
    lines += [span for span in spans if span.split()[0] in commands and OPTION.search(span)]
    assert [(line, faults) for line in lines if (faults := faults_in(line))] == []


@each_page
def test_options_that_stand_alone_exist(page):
    known = all_options(tashih) | set(OPTION.findall(source_of("benchmarks")))
    alone = [span for span in code_of(page, "code_inline") if OPTION.match(span)]
    assert [option for span in alone for option in OPTION.findall(span) if option not in known] == []


@each_page
def test_scripts_and_their_options_exist(page):
    for code in code_of(page, "code_inline", "fence", "code_block"):
        for module, arguments in SCRIPT.findall(code):
            path = ROOT.joinpath(*module.split("."))
            assert path.is_dir() or path.with_suffix(".py").is_file(), module
            declared = source_of(module.partition(".")[0])
            assert [
                option for option in OPTION.findall(arguments) if f'{option.lstrip("-")}"' not in declared
            ] == []


@each_page
def test_links_lead_somewhere(page):
    for name, _, anchor in links_of(page):
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


@each_page
def test_source_files_exist(page):
    is_path = re.compile(
        r"(lang|nmt|tmx|server|tests|plugins|benchmarks|migrations|examples)/[\w/.*]+"
    ).fullmatch
    paths = [span for span in code_of(page, "code_inline") if is_path(span) and not span.endswith(".jar")]
    assert [path for path in paths if not any(ROOT.glob(path.rstrip("/")))] == []


def test_the_readme_lists_every_page():
    linked = {ROOT / name for name, _, _ in links_of(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}
