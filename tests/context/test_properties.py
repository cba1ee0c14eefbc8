"""What holds for every prompt, whatever the messages, the components and the budget."""

import copy

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_core.messages.utils import count_tokens_approximately

from tests.context.chats import assert_paired, count_words, filler, text_of, tool_round
from ttgraph.context import Component, Place, Priority, Scope, fit_messages
from ttgraph.context.excerpts import excerpt
from ttgraph.context.rounds import block_start, flat
from ttgraph.errors import BudgetError
from ttgraph.models.tokens import estimate, estimate_messages

SIZES = st.sampled_from([0, 1, 5, 12, 40, 150, 400])
ROUNDS = st.lists(st.lists(SIZES, min_size=1, max_size=3), max_size=4)
COUNTERS = st.sampled_from(
    [
        count_words,
        count_tokens_approximately,
        estimate_messages,
        lambda messages: 7 + len(text_of(messages)) // 4,
        lambda messages: count_words(messages) + len(messages) ** 2,
    ]
)


def rounds_of(name, shape):
    return [
        tool_round(
            f"{name}r{r}", *(filler(size, f"{name}r{r}t{t}x") for t, size in enumerate(sizes))
        )
        for r, sizes in enumerate(shape)
    ]


@st.composite
def conversations(draw):
    """The system message, the earlier exchanges, the task, and the task's rounds."""
    system = [SystemMessage(filler(draw(st.integers(1, 30)), "rule"))] * draw(st.booleans())
    exchanges = []
    for i in range(draw(st.integers(0, 6))):
        rounds = flat(rounds_of(f"e{i}", draw(ROUNDS)[:1]))
        question, answer = filler(draw(SIZES) + 1, f"q{i}x"), filler(draw(SIZES) + 1, f"a{i}x")
        exchanges.append([HumanMessage(question), *rounds, AIMessage(answer)])
    task = HumanMessage("What about q0x0? " + filler(draw(st.integers(0, 40)), "task"))
    return system, exchanges, task, rounds_of("now", draw(ROUNDS))


@settings(max_examples=200)
@given(conversations(), st.integers(10, 2500), COUNTERS, st.sampled_from([None, None, 1, 5]))
def test_fitted_messages_keep_every_promise(conversation, budget, count, depth):
    system, exchanges, task, rounds = conversation
    messages = [*system, *flat(exchanges), task, *flat(rounds)]
    before = copy.deepcopy(messages)
    if count([*system, task]) > budget:
        with pytest.raises(BudgetError):
            fit_messages(messages, budget, count, depth=depth)
        return

    fitted = fit_messages(messages, budget, count, depth=depth)

    assert messages == before
    assert fitted == fit_messages(messages, budget, count, depth=depth)
    assert count(fitted) <= budget
    assert fitted[: len(system)] == system
    assert [m for m in fitted if isinstance(m, HumanMessage)][-1] == task
    assert_paired(fitted)
    newest, latest = flat(rounds[-1:]), flat(exchanges[-1:])
    if newest and count([*system, task, *newest]) <= budget:
        assert fitted[-len(newest) :] == newest
    if depth is None and count([*system, *latest, task, *newest]) <= budget:
        assert all(message in fitted for message in latest)
    if depth is None and count(messages) <= budget:
        assert fitted == messages
    if depth:
        assert fitted.index(task) - len(system) <= (10 if depth == 1 else 3)
    if any(message not in fitted for group in rounds for message in group):
        assert not any(message in fitted for older in exchanges[:-1] for message in older)


@st.composite
def component_lists(draw):
    components = []
    for i in range(draw(st.integers(1, 7))):
        name, priority = f"c{i}", draw(st.sampled_from(list(Priority)))
        text = filler(draw(st.integers(1, 60)), f"{name}x")
        plain = Component(name, priority, text, place=draw(st.sampled_from(list(Place))))
        stepped = Component(name, priority, text, [text[: len(text) // 2]])
        components.append(
            draw(st.sampled_from([plain, stepped, Component.passage(name, text, priority)]))
        )
    return components


@settings(max_examples=200)
@given(component_lists(), st.integers(20, 1200))
def test_nothing_is_cut_while_something_lower_stays_whole(components, budget):
    critical = [c for c in components if c.priority is Priority.CRITICAL]
    scope = Scope.root().child("stage", budget)
    if Scope.root().assemble(critical).tokens > budget:
        with pytest.raises(BudgetError):
            scope.assemble(components)
        return

    prompt = scope.assemble(components)

    assert estimate_messages(prompt.messages) == prompt.tokens <= budget
    fates = {record.name: record.fate for record in prompt.components}
    whole = [c for c in components if fates[c.name] == "whole"]
    assert all(c in whole for c in critical)
    assert all(c.text in prompt.text for c in whole)
    cut = [c.priority for c in components if c not in whole]
    assert not any(c.priority < higher for c in whole for higher in cut)


@given(conversations(), st.integers(1500, 3000), st.integers(1, 6))
def test_a_frames_prompt_fits_and_keeps_its_task(conversation, budget, depth):
    _, exchanges, task, rounds = conversation
    scope = Scope.root(history=flat(exchanges), budget=budget)
    for _ in range(depth):
        scope = scope.child("round")

    prompt = scope.assemble(task.text, rounds=flat(rounds))

    assert estimate_messages(prompt.messages) <= budget
    assert task.text in prompt.text
    assert not rounds or rounds[-1][0].tool_calls[0]["id"] in prompt.text


@given(st.text(max_size=2000), st.integers(0, 200), st.text(max_size=20))
@example('{"a": [' + "[1, 2]," * 200 + "[]]}", 30, "a")
@example("[" * 5000, 30, "")
@example("\ud83d" * 500, 30, "")
def test_an_excerpt_of_any_text_fits(text, budget, task):
    assert estimate(excerpt(text, budget, estimate, task, "[note]")) <= budget


@given(st.integers(1, 5000), st.integers(0, 200))
def test_a_block_starts_at_the_roundest_number_in_reach(earliest, width):
    reach = range(earliest, earliest + width + 1)
    assert block_start(earliest, reach[-1]) == max(reach, key=lambda number: number & -number)
