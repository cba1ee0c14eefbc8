import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttgraph.language.numbers import find_numbers


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("top 5, over 1,200.50 or -3", {"5": 5, "1,200.50": 1200.5, "-3": -3}),
        ("$1.5k to 2 million, 3bn", {"1.5k": 1500, "2 million": 2e6, "3bn": 3e9}),
        ("Twenty-one or two hundred and five", {"Twenty-one": 21, "two hundred and five": 205}),
        ("between one hundred and two hundred", {"one hundred": 100, "two hundred": 200}),
        ("a dozen, half a million", {"a dozen": 12, "half a million": 500_000}),
        ("sizes 1,2 and 7-9.", {"1": 1, "2": 2, "7": 7, "9": 9}),
        ("mp3 by U2, someone's tent, v1.2.3, per second", {}),
        ("前三名，超過２萬元", {"三": 3, "２萬": 20_000}),
        ("1.5亿或2万5千", {"1.5亿": 1.5e8, "2万5千": 25_000}),
        ("一万五和一百零五", {"一万五": 15_000, "一百零五": 105}),
        ("销量前十", {"十": 10}),
        ("四川一共有哪一个零售商的百分比", {}),
    ],
)
def test_numbers_are_found_with_their_places(text, found):
    assert {text[m.start : m.end]: m.value for m in find_numbers(text)} == found


@pytest.mark.parametrize("text", ["20%", "20 per cent", "twenty percent", "百分之二十", "20％"])
def test_percentages(text):
    assert [(m.value, m.percent, m.end) for m in find_numbers(text)] == [(20, True, len(text))]


@pytest.mark.parametrize("text", ["23rd", "twenty-third", "第二十三", "第23"])
def test_ordinals(text):
    assert [(m.value, m.ordinal, m.start) for m in find_numbers(text)] == [(23, True, 0)]


def in_chinese(n):
    for name, scale in (("亿", 10**8), ("万", 10**4), ("千", 1000), ("百", 100), ("十", 10)):
        if n >= scale:
            rest = n % scale
            gap = "零" if rest < scale // 10 else ""
            return in_chinese(n // scale) + name + (gap + in_chinese(rest) if rest else "")
    return "零一二三四五六七八九"[n]


@given(st.integers(1, 10**12))
def test_any_whole_number_reads_back(n):
    for text in (f"over {n} units", f"over {n:,}.", f"超过{in_chinese(n)}件"):
        assert [mention.value for mention in find_numbers(text)] == [n]


PIECES = "1|0|234|.|,|-|%| |k|th|one|twenty|hundred|and|a|第|一|十|万|亿|点|零|百分之|个|²|٣|İ"


@given(st.lists(st.lists(st.sampled_from(PIECES.split("|")), max_size=12), max_size=30))
def test_no_text_breaks_the_finder(texts):
    for text in map("".join, texts):
        done = 0
        for mention in find_numbers(text):
            assert done <= mention.start < mention.end <= len(text)
            done = mention.end
