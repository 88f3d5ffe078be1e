import pytest

from tmx.html_text import HtmlText
from tmx.segment import Segment


@pytest.mark.parametrize(
    ("html", "segments"),
    [
        ("<p>One <B>two</B>.</p>\n<p>Three<br/>four</p>", ["One <h0>two</h0>.", "Three<h0/>four"]),
        ('<a href="x?a=1&amp;b=>2">R&amp;D</a> 1 &lt; 2', ["<h0>R&D</h0> 1 < 2"]),
        ("<script>if (a<b) go('<p>')</script>Run <code>ls <i>-l</i></code><!-- <p> -->", ["Run <h0/><h2/>"]),
        ("<h1>Title</h1><td>&nbsp;<img src=a></td>left</b>", ["Title", "left<h0/>"]),
    ],
)
def test_segments_are_found_and_markup_comes_back_as_it_was(html, segments):
    page = HtmlText(html)
    assert list(map(str, page.segments)) == segments
    assert page.with_targets(page.segments) == html


def test_a_translation_stays_text():
    assert HtmlText("<p>x</p>").with_targets([Segment(("<script>&",))]) == "<p>&lt;script&gt;&amp;</p>"
