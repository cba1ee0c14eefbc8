import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.language_models.fake_chat_models import FakeListChatModel

from ttgraph.context import Scope
from ttgraph.documents.prose import describe, describe_values
from ttgraph.documents.prose.checker import check
from ttgraph.documents.prose.findings import find_facts
from ttgraph.errors import InputError
from ttgraph.language.formats import Formatter
from ttgraph.sources.result import Result

EN, ZH = Formatter("en_US"), Formatter("zh_CN")
NOW = Result(["city", "units"], [["Oslo", 700], ["Rome", 300], ["Bern", 120], ["Riga", 61]])
BEFORE = Result(["city", "units"], [["Oslo", 500], ["Rome", 340], ["Bern", 100], ["Kyiv", 60]])
MONTHS = Result(["month", "units"], [[f"2024-0{m}", n] for m, n in enumerate([5, 2, 9, 8], 1)])
GOOD = (
    "Units rose 18.1% from 1,000 to 1,181. Oslo led with 700, or 59.3% of the total, "
    "followed by Rome (300) and Bern (120). Riga was last at 61."
)


def text(result, wording="", formatter=EN, **more):
    return describe(wording, result, (), formatter, **more).text


def reworded(*replies):
    scope = Scope.root(FakeListChatModel(responses=list(replies))).child("document")
    return describe("", NOW, (), EN, baseline=BEFORE, scope=scope, context="In the north."), scope


def test_a_paragraph_gives_level_change_leaders_and_driver():
    assert text(NOW, baseline=BEFORE) == (
        "Units totalled 1,181 across 4 cities, up 18.1% from 1,000 in the previous period. "
        "Oslo was the highest at 700, or 59.3% of the total, "
        "followed by Rome (300) and Bern (120). Riga was the lowest at 61. "
        "The largest increase came from Oslo, up 200, while Kyiv was down 60."
    )


def test_chinese_sentences_follow_the_script_of_the_locale():
    result = Result(["地区", "销量"], [["华东", 12], ["华北", 3]])
    assert text(result, formatter=ZH).startswith("2个地区的销量合计15。华东最高，为12，占总量的80%")
    assert "华东最高，為12" in text(result, formatter=Formatter("zh_TW"))


def test_time_gives_ends_peak_trend_outlier_and_gaps():
    assert "The peak was 9 in March 2024, and the low was 2 in February 2024." in text(MONTHS)
    rising = Result(MONTHS.columns, [[f"2024-0{m}", m] for m in (1, 2, 3, 4, 5, 7)])
    assert "trend was upward" in text(rising)
    assert "no data for 1 of the months" in text(rising)
    spike = Result(MONTHS.columns, [[f"2024-0{m}", 90 if m == 4 else 10] for m in range(1, 10)])
    assert "April 2024 stands out, at 9 times the median of 10" in text(spike)


@pytest.mark.parametrize("rows", [[], [[None, None]], [["Oslo", None]]])
def test_no_rows_make_up_nothing(rows):
    assert text(Result(NOW.columns, rows)) == "No data were found."


def test_a_truncated_result_gives_the_true_count_and_total_and_ranks_nothing():
    told = text(Result(NOW.columns, NOW.rows, True, 2240, [None, 9999]))
    assert "totalled 9,999 across all 2,240 rows. Only the first 4 rows" in told
    assert "Oslo" not in told


def test_averages_have_no_total_and_a_top_list_has_no_shares():
    averages = text(Result(["city", "average_units"], NOW.rows))
    assert "ranged from 61 to 700" in averages
    assert "total" not in averages
    assert "%" not in text(NOW, "top 4 cities", baseline=BEFORE)
    assert "%" not in text(NOW, sql="SELECT city, SUM(n) FROM t GROUP BY 1 LIMIT 4")


def test_ties_zero_bases_and_percentages_are_told_as_they_are():
    assert "a and b were the highest" in text(Result(NOW.columns, [["a", 2], ["b", 2], ["c", 1]]))
    assert "up 5 from 0" in text(Result(["units"], [[5]]), baseline=Result(["units"], [[0]]))
    rate = text(Result(["pct"], [[12.5]]), baseline=Result(["pct"], [[10]]))
    assert "up 2.5 percentage points from 10" in rate


def test_a_request_that_narrows_the_subject_leads_the_paragraph():
    assert text(NOW, "units by city in Europe").startswith("Units by city in Europe: units")
    assert text(NOW, "units by city").startswith("Units totalled")


def test_loose_values_and_rows_make_one_paragraph():
    rows = [{"city": city, "units": units} for city, units in NOW.rows]
    data = {"period": "June", "total_revenue": 1234.5, "growth_pct": -4.25, "cities": rows}
    told = describe_values("", data, EN).text
    assert told.startswith("Period: June. Total revenue came to 1,234.50. Growth: down 4.3%.")
    assert "Oslo was the highest at 700" in told
    assert describe_values("", {}, EN).text == "No data were found."
    with pytest.raises(InputError):
        describe_values("", "text", EN)


@pytest.mark.parametrize(
    "sentence",
    [
        "Units saw growth of 20%.",
        "Units fell 18.1%.",
        "Units did not rise 18.1%.",
        "Units rose by 1,181.",
        "Units rose from 1,181 to 1,000.",
        "Units rose 18.1%, thanks to a new product line.",
        "Units rose 18.1% in Oslo.",
        "Units rose more than 20%.",
        "Profit rose 18.1%.",
        "Rome was the highest at 300.",
        "Oslo sold 300 and Rome sold 700.",
        "Oslo sold $700.",
        "Oslo rose 59.3%.",
        "Oslo led, followed by Bern.",
        "Rome was ahead of Oslo.",
        "The increase was driven by Rome.",
        "Oslo and Rome together sold 300.",
        "All cities rose.",
        "Only Kyiv fell.",
        "Oslo remained the highest.",
        "The four cities in Oslo sold 700.",
        "Paris led with 700.",
        "<b>Oslo</b> led with 700.",
    ],
)
def test_an_unbacked_claim_is_refused(sentence):
    assert check(sentence, find_facts("", NOW, (), EN, BEFORE), EN)


@pytest.mark.parametrize(
    ("result", "sentence", "true", "false"),
    [
        (NOW, "No city sold more than {}.", "Oslo", "Rome"),
        (NOW, "{} sold less than any other city.", "Riga", "Bern"),
        (NOW, "{} was second only to Oslo.", "Rome", "Bern"),
        (NOW, "After {}, the next highest was Rome.", "Oslo", "Bern"),
        (NOW, "Despite a rise of 200, {} still led.", "Oslo", "Rome"),
        (NOW, "Oslo {} led.", "alone", "still"),
        (NOW, "The top two were Oslo and {}.", "Rome", "Bern"),
        (NOW, "The top two were {}, in that order.", "Oslo and Rome", "Rome and Oslo"),
        (NOW, "Rome and Bern followed {}.", "Oslo", "Riga"),
        (MONTHS, "Units varied between 2 and {}.", "9", "24"),
        (NOW, "Rome and Bern came {}.", "second and third", "third and second"),
        (NOW, "The highest figure was {}.", "700", "300"),
        (NOW, "In the previous period, units were {}.", "1,000", "1,181"),
        (NOW, "Rome came second, selling {}.", "300", "1,181"),
        (NOW, "An 18.1% rise left units at {}.", "1,181", "181"),
        (NOW, "Oslo sold 59.3% of the {} units.", "1,181", "1,000"),
        (NOW, "{}紧随Oslo之后。", "Rome", "Bern"),
        (NOW, "Oslo比Rome{}。", "多", "少"),
        (MONTHS, "Units {} from 2 to 9.", "ranged", "rose"),
        (MONTHS, "Units went from a {} of 2 in February to 9 in March.", "low", "high"),
        (MONTHS, "After a low in February, units reached {}.", "9 in March", "5 in January"),
        (MONTHS, "The first month saw {} units.", "5", "9"),
        (MONTHS, "Units rose 60% from January to {}.", "April", "March"),
    ],
)
def test_a_roundabout_claim_is_checked_like_a_plain_one(result, sentence, true, false):
    facts = find_facts("", result, (), EN, BEFORE if result is NOW else None)
    assert check(sentence.format(true), facts, EN) == []
    assert check(sentence.format(false), facts, EN)


@pytest.mark.parametrize("formatter", [EN, Formatter("de_DE", "EUR"), ZH])
@pytest.mark.parametrize(("result", "baseline"), [(NOW, BEFORE), (NOW, None), (MONTHS, None)])
def test_the_computed_sentences_pass_their_own_check(result, baseline, formatter):
    facts = find_facts("", result, (), formatter, baseline)
    assert check(" ".join(facts.sentences), facts, formatter) == []


def test_a_true_rewording_is_kept_and_the_model_saw_the_paragraph():
    paragraph, scope = reworded(GOOD)
    assert (paragraph.text, paragraph.reworded) == (GOOD, True)
    assert "In the north." in scope.records[0].prompt


def test_a_refused_rewording_is_repaired_one_frame_deeper():
    paragraph, scope = reworded(GOOD.replace("18.1", "20"), GOOD)
    assert paragraph.text == GOOD
    assert [record.depth for record in scope.records] == [1, 2]
    assert "20%" in scope.records[1].prompt


@pytest.mark.parametrize("reply", [GOOD + " A new product line helped.", "Oslo led.", ""])
def test_the_computed_text_stands_when_the_repair_fails_too(reply):
    paragraph, scope = reworded(reply)
    assert (paragraph.text, len(scope.records)) == (text(NOW, baseline=BEFORE), 2)
    assert paragraph.refused


def test_a_model_that_is_down_loses_nothing():
    class Down(FakeListChatModel):
        def _call(self, *arguments, **options):
            raise ConnectionError("refused")

        _stream = _call

    scope = Scope.root(Down(responses=[""])).child("document")
    assert text(NOW, scope=scope) == text(NOW)


def test_a_real_model_gives_checked_text_or_the_computed_one(ollama_model):
    result, baseline = Result(["units"], [[1181]]), Result(["units"], [[1000]])
    scope = Scope.root(ollama_model).child("document")
    paragraph = describe("", result, (), EN, baseline=baseline, scope=scope)
    assert scope.records[0].sent
    assert check(paragraph.text, find_facts("", result, (), EN, baseline), EN) == []


@given(
    st.lists(
        st.tuples(
            st.none() | st.sampled_from(["2024-01", "2024-02", "2024-03", "2025-12"]),
            st.none() | st.sampled_from(["a", "b", "c", "{x}"]),
            st.none() | st.floats(width=32) | st.integers(-2, 2),
        ).map(list),
        max_size=9,
    ),
    st.sampled_from(["revenue", "average"]),
    st.integers(0, 2),
)
def test_any_rows_give_whole_sentences(rows, measure, start):
    result = Result(["month", "shop", measure][start:], [row[start:] for row in rows])
    told = text(result, baseline=Result(result.columns, result.rows[1:]))
    assert told.endswith(".")
    assert "None" not in told
