import pytest

from ttgraph.conversation.router import Router
from ttgraph.settings.conversation import ConversationSettings

TEMPLATES = ["monthly.md", "board_pack.docx", "销售季报.md"]
TOOLS = {"get_weather": "The weather forecast for a city.", "send_email": "Send an email."}


class NeverOpened:
    """Not an embedder, so opening it raises."""


def route(text, recent=(), *, linked=False, tools=None, data=True, embedder=None, **settings):
    router = Router(ConversationSettings(**settings), embedder=embedder)
    found = router.route(
        text, recent, has_data=data, about_data=linked, tools=tools or {}, templates=TEMPLATES
    )
    return found.intent


@pytest.mark.parametrize(
    ("text", "recent", "linked", "intent"),
    [
        ("SELECT 1", [], False, "question"),
        ("units by shop", [], True, "question"),
        ("plot units by shop", [], True, "chart"),
        ("画一下各门店的销量", [], True, "chart"),
        ("only Lyon", ["chart"], True, "chart"),
        ("units by shop", ["chart"], True, "question"),
        ("as a share", ["question"], False, "question"),
        ("那前年呢", ["question"], False, "question"),
        ("gross margin", [], False, "question"),
        ("Fill monthly.md for June", [], True, "report"),
        ("Remember that I sit in Lyon", [], True, "remember"),
        ("Thanks very much!", ["question"], False, "chat"),
        ("Translate that into French", ["question"], True, "chat"),
        ("Put that in one sentence", ["question"], False, "chat"),
        ("把上面的回答总结一下", ["question"], False, "chat"),
        ("Summarise that by month", ["question"], False, "question"),
        ("Where do I live?", ["question"], False, "chat"),
    ],
)
def test_plain_cases_need_no_embedder(text, recent, linked, intent):
    assert route(text, recent, linked=linked, embedder=NeverOpened()) == intent


@pytest.mark.parametrize(
    ("text", "template"),
    [
        ("run the monthly report for May", "monthly.md"),
        ("Generate the board pack", "board_pack.docx"),
        ("幫我生成銷售季報", "销售季报.md"),
        ("monthly revenue", None),
        ("make monthly revenue a chart", None),
        ("fill bimonthly.md", None),
    ],
)
def test_a_template_is_named_only_as_a_report(text, template):
    assert Router.template_in(text, TEMPLATES) == template


def test_an_unlinked_request_for_figures_is_never_small_talk():
    assert route("How many zorbles per flange?") == "question"
    assert route("How many zorbles per flange?", data=False) == "chat"
    assert route("the zorble index") == "question"
    assert route("Tell me a joke about cats") == "chat"


def test_tools_are_found_by_name_or_description(embedder_model):
    assert route("send Ana an email about revenue", linked=True, tools=TOOLS) == "tool"
    assert route("Will it rain in Oslo?", tools=TOOLS, embedder=embedder_model) == "tool"
    assert route("What's the weather like today?", tools=TOOLS, embedder=embedder_model) == "tool"
    assert route("Tell me a joke", tools=TOOLS, embedder=embedder_model) == "chat"


def test_a_host_adds_its_own_intents():
    intents = {"refund": ["I want a refund for my order", "give me my money back"]}
    assert route("can I have my money back", intents=intents) == "refund"
    assert route("I want a refund for my order", linked=True, intents=intents) == "refund"
    assert route("orders by month", linked=True, intents=intents) == "question"
