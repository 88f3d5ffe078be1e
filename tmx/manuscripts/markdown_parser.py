"""markdown-it, with the extensions that scholars use, and made to say where each inline token ends."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

InlineRule = Callable[[StateInline, bool], bool]

MAX_BLOCK_NESTING = 50

_KEY = r"(?<![\w@])-?@(?:\{[^{}\s]{1,200}\}|\w(?:\w|[:.#$%&+?<>~/-](?=\w)){0,200})"
# Pandoc's and TeX's own syntax, each under the name of its role. Lengths are bounded to keep this linear.
_KEPT = re.compile(
    rf"""(?P<WORD>
        \[(?=[^\[\]]{{0,500}}?{_KEY})[^\[\]]{{1,2000}}\](?![(\[])  # [see @key, p. 3]
      | {_KEY}(?:[ ]\[[^\[\]@^]{{1,100}}\](?![(\[]))?              # @key [p. 3]
      | \\\([^\n]{{1,500}}?\\\)                                    # \(x\)
      | \\\[(?=[^\]]{{0,500}}?(?:[=^]|\\[a-zA-Z]))[\s\S]{{1,2000}}?\\\]
      # \cite[p. 3]{{key}}
      | \\[a-zA-Z]+\*?(?:\[[^\[\]]{{0,200}}\]|\{{(?:[^{{}}]|\{{[^{{}}]{{0,200}}\}}){{0,500}}\}})*
      | \{{\{{[^{{}}]{{1,500}}\}}\}} | \[\[[^\[\]]{{1,200}}\]\]    # {{{{< shortcode >}}}}, [[wiki link]]
      | (?<!~)~[^\s~]{{1,30}}~(?!~) | \^[^\s^\[\]]{{1,30}}\^       # H~2~O, m^2^
    )
    | (?P<NOTE>
        \[\^[^\s\]]{{1,200}}\](?!\()                               # [^note]
      | \{{(?:[-.\#=]|[\w-]{{1,50}}=)[^{{}}\n]{{0,500}}\}}         # {{#id .class key=value}}
    )
    | (?P<BORDER>^:::.* | ^[:~][ \t]+)                             # a fenced div, a definition
    """,
    re.VERBOSE | re.MULTILINE,
)


@cache
def parser() -> MarkdownIt:
    """It parses blocks only: the caller hands their text to `parser().inline`."""
    markdown = (
        MarkdownIt("commonmark", {"maxNesting": MAX_BLOCK_NESTING})
        .enable(["table", "strikethrough"])
        .use(footnote_plugin, move_to_end=False)
        .use(
            dollarmath_plugin,
            allow_space=False,
            allow_digits=False,
            allow_blank_lines=False,
            double_inline=True,
        )
        .use(amsmath_plugin)
        .use(attrs_plugin, after=(), spans=True)
        .disable(["inline", "text_join", "footnote_ref"])
    )
    # Nothing is rendered here, so a link is a link whatever its scheme.
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]
    ruler = markdown.inline.ruler
    ruler.before("escape", "kept", _kept)
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name not in ("text", "emphasis", "strikethrough"):
            ruler.at(name, _noting_its_end(rule))
    return markdown


def _kept(state: StateInline, silent: bool) -> bool:
    found = _KEPT.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("kept", "", 0).info = found.lastgroup or ""
        state.pos = found.end()
    return bool(found)


def _noting_its_end(rule: InlineRule) -> InlineRule:
    def noting(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, silent)
        if len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting
