import json
import re
import time
from itertools import pairwise

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from tests.context.chats import (
    Scripted,
    assert_paired,
    chat,
    count_words,
    filler,
    text_of,
    tool_round,
)
from ttgraph.context import ContextSettings, fetch_result, fit_messages, model_digest
from ttgraph.errors import BudgetError, InputError

SYSTEM = SystemMessage("Be exact.")
TASK = HumanMessage("Find the torque of the harbour crane.")


def fit(messages, budget, **options):
    fitted = fit_messages(messages, max_tokens=budget, token_counter=count_words, **options)
    assert count_words(fitted) <= budget
    assert_paired(fitted)
    return fitted


def handles(messages):
    return re.findall(r"\br[0-9a-f]{6}\b", text_of(messages))


def test_parallel_calls_and_their_results_stay_or_go_together_at_every_budget():
    earlier = [
        HumanMessage("Look up both."),
        *tool_round("old", filler(30), filler(9)),
        AIMessage("Ok."),
    ]
    messages = [
        SYSTEM,
        *earlier,
        *chat(2),
        TASK,
        *tool_round("new", filler(40), "short", filler(25)),
    ]
    results = {sum(m.type == "tool" for m in fit(messages, size)) for size in range(15, 300, 3)}
    assert results == {0, 3, 5}


def test_a_stray_result_is_left_out_and_a_bare_call_is_answered():
    call = tool_round("lost", "never came")[0]
    fitted = fit([ToolMessage("stray", tool_call_id="x"), HumanMessage("Go."), call, TASK], 100)
    assert [message.type for message in fitted] == ["human", "ai", "tool", "human"]


def test_a_result_over_the_budget_keeps_its_head_and_what_bears_on_the_task():
    fact = "The harbour crane has a torque of 912 Nm."
    result = f"Manual of the port. {filler(3000)} {fact} {filler(3000)}"
    fitted = fit([SYSTEM, TASK, *tool_round("big", result)], 300)
    assert fitted[:2] == [SYSTEM, TASK]
    assert fitted[-1].text.startswith("Manual of the port.")
    assert fact in fitted[-1].text
    assert len(handles(fitted)) == 1


def test_a_json_result_keeps_its_shape_its_total_and_the_record_that_is_asked_for():
    rows = [{"name": f"winch {i}", "torque": i} for i in range(900)]
    rows[611]["name"] = "harbour crane"
    shown = fit([TASK, *tool_round("rows", json.dumps({"rows": rows, "total": 404550}))], 120)[
        -1
    ].text
    assert "rows: 900 items of {name, torque}" in shown
    assert "total: 404550" in shown
    assert '{"name": "harbour crane", "torque": 611}' in shown


def test_a_call_with_a_huge_argument_stays_in_short():
    call, result = tool_round("write", "Saved.")
    call.tool_calls[0]["args"] = {"path": "notes.txt", "text": filler(2000)}
    fitted = fit([TASK, call, result], 200)
    assert fitted[1].tool_calls[0]["args"]["path"] == "notes.txt"
    assert fitted[2] == result


@pytest.mark.parametrize("rounds", [12, 60])
def test_after_many_rounds_the_task_stays_and_old_results_can_be_fetched(rounds):
    results = [filler(600, f"r{i}x") for i in range(rounds)]
    messages = [
        SYSTEM,
        TASK,
        *(m for i, text in enumerate(results) for m in tool_round(f"c{i}", text)),
    ]
    fitted = fit(messages, 2000)
    assert fitted[:2] == [SYSTEM, TASK]
    assert fitted[-2:] == messages[-2:]
    fetched = [fetch_result(messages, handle, max_tokens=10_000) for handle in handles(fitted)]
    assert {*fetched, *(message.text for message in fitted)} >= set(results)


def test_a_result_can_be_fetched_by_words_or_read_through_in_pages():
    text = f"{filler(400)} The gate code is 7731. {filler(400)}"
    messages = tool_round("c", text)
    assert "7731" in fetch_result(messages, "c-0", "gate code", max_tokens=80)
    pages, start = [], 0
    while True:
        shown, _, rest = fetch_result(messages, "c-0", start=start).partition("\n[")
        pages.append(shown)
        if not rest:
            break
        start = int(rest.rpartition("=")[2].rstrip("]"))
    assert len(pages) > 1
    assert "".join(pages) == text
    assert "No result has the handle" in fetch_result(messages, "r000000")


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("My locker code is 4417.", "Sorry, remind me briefly: what was the code of that locker?"),
        ("我的储物柜密码是4417。", "我的儲物櫃密碼是多少？"),
    ],
)
def test_an_evicted_message_comes_back_only_when_it_is_asked_about(said, asked):
    history = [SYSTEM, HumanMessage(said), AIMessage("Noted."), *chat(200)]
    assert said in text_of(fit([*history, HumanMessage(asked)], 500))
    assert said not in text_of(fit([*history, TASK], 500))
    off = ContextSettings(recall=False)
    assert said not in text_of(fit([*history, HumanMessage(asked)], 500, settings=off))


def test_the_answer_comes_back_with_its_question():
    history = [*chat(5), HumanMessage("Which harbour crane is strongest?"), AIMessage("Number 9.")]
    assert "Number 9." in text_of(fit([*history, *chat(100), TASK], 500))


def test_the_window_moves_in_blocks_so_that_most_prompts_extend_the_one_before():
    messages = [SYSTEM, *chat(120)]
    prompts = [fit(messages[:end], 2000) for end in range(120, 240, 2)]
    extended = sum(new[: len(old)] == old for old, new in pairwise(prompts))
    assert extended >= 0.9 * len(prompts)


def test_a_tool_loop_keeps_its_folded_rounds_the_same_from_call_to_call():
    messages = [
        SYSTEM,
        TASK,
        *(m for i in range(12) for m in tool_round(f"c{i}", filler(600, f"r{i}x"))),
    ]
    before, after = fit(messages[:-2], 2000), fit(messages, 2000)
    assert after[: len(before) - 4] == before[:-4]


def test_only_the_end_of_a_long_history_is_counted():
    counted = []

    def count(messages):
        counted.append(len(messages))
        return count_words(messages)

    fit_messages([*chat(2500, size=5), TASK], 300, count)
    assert sum(counted) < 400


def test_the_message_caps_apply_only_with_a_depth():
    messages = [*chat(30, size=2), TASK]
    assert fit(messages, 5000) == messages
    sizes = [len(fit(messages, 5000, depth=depth)) - 1 for depth in (3, 4)]
    hinted = len(fit(messages, 5000, depth=3, hints={"history": "HIGH"})) - 1
    assert 3 >= sizes[1] < sizes[0] <= 10 < hinted <= 15


def test_one_exchange_longer_than_the_cap_keeps_its_opening_and_its_end():
    steps = [AIMessage(f"Step {number}.") for number in range(50)]
    opening = HumanMessage("Count aloud.")
    assert fit([opening, *steps, TASK], 5000, depth=4)[:2] == [opening, steps[-1]]


def test_a_system_message_in_the_middle_is_never_dropped():
    rule = SystemMessage("From now on, answer in French.")
    assert fit([SYSTEM, *chat(3), rule, *chat(50), TASK], 200)[:2] == [SYSTEM, rule]


def test_what_cannot_be_cut_and_does_not_fit_is_an_error_with_the_figures():
    with pytest.raises(BudgetError, match=r"take 908 tokens, and the budget is 500\."):
        fit([SYSTEM, HumanMessage(filler(900))], 500)


def test_a_model_writes_one_digest_for_each_block():
    model = Scripted(answer=lambda _: "They spoke of boats.")
    summariser = model_digest(model)
    for _ in range(2):
        assert "They spoke of boats." in text_of(fit([*chat(60), TASK], 900, summariser=summariser))
    assert len(model.prompts) == 1


def test_a_summariser_that_times_out_or_fails_loses_nothing():
    def failing(messages):
        messages.clear()
        raise TimeoutError

    messages = [*chat(60), TASK]
    slow = model_digest(Scripted(answer=lambda _: time.sleep(5) or "Late."), timeout=0.05)
    for summariser in (failing, slow):
        assert fit(messages, 900, summariser=summariser) == fit(messages, 900)
    assert messages == [*chat(60), TASK]


def test_messages_may_be_dicts_and_the_counter_a_chat_model():
    class Counting(Scripted):
        def get_num_tokens_from_messages(self, messages, tools=None):
            return count_words(messages)

    messages = [{"role": m.type, "content": m.text} for m in [*chat(40), TASK]]
    assert fit_messages(messages, 300, Counting()) == fit(messages, 300)
    assert fit_messages(messages, 300, Scripted())[-1] == TASK
    assert fit_messages([], 10) == []


@pytest.mark.parametrize(
    "arguments", [([TASK], 0), ([TASK], "many"), ([TASK], 100, 7), ([7], 100), (None, 100)]
)
def test_a_bad_argument_is_an_input_error(arguments):
    with pytest.raises(InputError):
        fit_messages(*arguments)
