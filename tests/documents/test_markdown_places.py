"""In Markdown output a value stays text, wherever the author put its placeholder."""

import lxml.html
import pytest
from markdown_it import MarkdownIt

from tests.documents.helpers import markdown

VALUE = """27" class='b' id=c>) *d*"""


def rendered(template):
    return lxml.html.fromstring(MarkdownIt().render(markdown(template, {}, params={"p": VALUE})))


@pytest.mark.parametrize(
    "tag",
    ['title="{{ p }}"', "title='{{ p }}'", "title={{ p }}", 'lang="a>b"\ntitle="{{ p }}"'],
)
def test_a_value_stays_in_its_attribute(tag):
    page = rendered(f"See <span {tag}>x</span> {{{{ p }}}}")
    assert page.find("span").get("title") == VALUE and page.text_content() == f"See x {VALUE}"


@pytest.mark.parametrize(
    "link",
    [
        "[a](https://a.org/{{ p }}/{{ p }})",
        "See <https://a.org/{{ p }}/{{ p }}>",
        "[a]\n\n[a]: https://a.org/{{ p }}/{{ p }}",
    ],
)
def test_a_value_stays_in_its_address(link):
    assert rendered(link).find("a").get("href").count("27%22%20class") == 2
