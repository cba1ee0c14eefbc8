import pytest

from ttgraph.tools.relevance import Relevance
from ttgraph.tools.tool import Tool
from ttgraph.tools.vocabulary import leans_back

ABOUT = {
    "get_air_quality": "Get today's air pollution in a city.",
    "renew_loan": "Extend a library loan by two weeks.",
    "call_taxi": "Book a taxi to pick the user up.",
    "send_mail": "Send an email.",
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


def test_an_email_address_points_to_mail_whatever_it_spells(relevance):
    assert relevance.ranked(TOOLS, "Write to taxi@example.com")[0][0].name == "send_mail"


def test_a_pronoun_with_its_noun_in_the_request_does_not_lean_back():
    assert not leans_back("Find two library books and renew them")
    assert leans_back("Find those books and renew them")
    assert leans_back("Thanks and renew them")
