import pytest

from ttgraph.tools.relevance import Relevance
from ttgraph.tools.tool import Tool

ABOUT = {
    "get_air_quality": "Get today's air pollution in a city.",
    "renew_loan": "Extend a library loan by two weeks.",
    "call_taxi": "Book a taxi to pick the user up.",
}
TOOLS = [Tool(n, about, {"properties": {}}, False, False, "", n) for n, about in ABOUT.items()]


@pytest.fixture(scope="module")
def relevance(embedder_model):
    return Relevance(embedder_model)


def test_a_tool_is_found_by_meaning_with_no_word_in_common(relevance):
    assert relevance.ranked(TOOLS, "I need a cab")[0][0].name == "call_taxi"


def test_an_elliptical_request_takes_its_subject_from_the_one_before(relevance):
    ranked = relevance.ranked(TOOLS, "And the other one?", "Renew my library book")
    assert ranked[0][0].name == "renew_loan"


def test_only_a_request_on_a_tools_subject_matches(relevance):
    assert relevance.has_match(TOOLS, "How polluted is Delhi?")
    assert not relevance.has_match(TOOLS, "Tell me a joke")
