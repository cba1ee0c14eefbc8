from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttgraph.errors import InputError
from ttgraph.language.formats import Formatter, is_format

EN, ZH, DE = Formatter("en_US", "USD"), Formatter("zh_CN", "CNY"), Formatter("de-DE", "eur")


@pytest.mark.parametrize(
    ("formatter", "value", "format", "text"),
    [
        (EN, 1234.5, "currency", "$1,234.50"),
        (EN, Decimal("-0.125"), "currency", "-$0.13"),
        (DE, 1234.5, "currency", "1.234,50\xa0€"),
        (Formatter("ja_JP", "JPY"), 1234.5, "currency", "￥1,235"),
        (Formatter("en_IN"), 12345678, None, "1,23,45,678"),
        (Formatter("en"), 37.6, "currency", "37.60"),
        (EN, 18.6867, "percent", "18.7%"),
        (EN, 99.97, "percent", "99.97%"),
        (EN, 0.004, "percent", "0.004%"),
        (EN, 0.1 + 0.2, None, "0.3"),
        (EN, 0.1 + 0.2 - 0.3, "currency", "$0.00"),
        (EN, -0.0, None, "0"),
        (EN, 0.00004, None, "0.00004"),
        (EN, 2.675, "number:1", "2.7"),
        (EN, 2024, "year", "2024"),
        (EN, 100234, "id", "100234"),
        (EN, "00123", None, "00123"),
        (EN, 1250000, "compact", "1.3M"),
        (ZH, 123456, "万", "12.35万"),
        (Formatter("zh_TW"), 250000000, "亿", "2.5億"),
        (EN, date(2024, 6, 30), None, "June 30, 2024"),
        (ZH, "2024-06-30 00:00:00", "日期", "2024年6月30日"),
        (DE, datetime(2024, 6, 30, 14, 5), None, "30.06.2024 14:05"),
        (EN, True, None, "Yes"),
        (EN, None, "currency", "No data"),
        (ZH, float("nan"), None, "无数据"),
        (EN, Decimal("NaN"), None, "No data"),
        (EN, 0, None, "0"),
    ],
)
def test_a_value_follows_its_locale_and_format(formatter, value, format, text):
    assert formatter.value(value, format) == text


@pytest.mark.parametrize(
    ("formatter", "value", "format", "before", "after", "text"),
    [
        (EN, 1234.5, "currency", "was $", ".", "1,234.50"),
        (EN, 1234.5, "currency", "was **", "** dollars", "1,234.50"),
        (EN, 1234.5, "currency", "from $5 to ", ".", "$1,234.50"),
        (EN, 48.24, "percent", "or ", "% of", "48.2"),
        (EN, 48.24, None, "or ", " per cent", "48.2"),
        (ZH, 133.9, "currency", "销售额", "美元", "133.90"),
        (ZH, 123456, "currency", "销售额", "万元", "12.35"),
        (ZH, 123456, "万", "销售额", "万元", "12.35"),
        (ZH, 123456, "亿", "销售额", "万元", "12.35"),
        (ZH, 12.5, "原值", "销售额", "万元", "12.5"),
        (ZH, 1200, None, "重", "千克", "1,200"),
        (ZH, 2024, None, "", "年", "2024"),
        (EN, 2500000, "currency", "$", " million", "2.5"),
        (EN, 2500000, None, "$", "m in all", "2.5"),
        (EN, 2500, None, "", "m of cable", "2,500"),
    ],
)
def test_a_typed_unit_is_not_doubled_and_a_typed_scale_divides(
    formatter, value, format, before, after, text
):
    assert formatter.value(value, format, before=before, after=after) == text


def test_a_value_that_is_already_scaled_is_not_divided_again():
    assert ZH.place(12.5, after="万元", sql="SELECT SUM(x) / 10000.0 FROM t").text == "12.5"
    assert ZH.place(12.5, after="万元", label="销售额（万元）").text == "12.5"
    assert EN.place(2500, after=" million", label="revenue_thousands").text == "2.5"
    assert ZH.place(125000, after="万元", sql="SELECT SUM(x) / 1000 FROM t").warnings


def test_dividing_for_a_typed_scale_and_a_clash_of_currencies_are_reported():
    assert "unscaled" in EN.place(2500000, after=" million").warnings[0]
    assert "Nothing was converted" in EN.place(5, "currency", before="€").warnings[0]


def test_a_unit_in_a_column_heading_counts_as_typed():
    assert ZH.place(123456, "currency", heading="销售额（万元）").text == "12.35"


@pytest.mark.parametrize(
    ("before", "after"),
    [("down ", "%"), ("fell by ", "%"), ("同比下降了", "%"), ("a ", "% decrease"), ("", "% lower")],
)
def test_a_fall_after_its_direction_word_loses_its_sign(before, after):
    placed = EN.place(-85.19077, "percent", before=before, after=after)
    assert (placed.before, placed.text, placed.after) == (before, "85.2", after)
    assert not placed.warnings


@pytest.mark.parametrize(
    ("value", "before", "after", "sentence"),
    [
        (-85.19077, "Sales were up ", "%", "Sales were down 85.2%"),
        (-85.19077, "an increase of ", "%", "a decrease of 85.2%"),
        (-85.19077, "同比增长", "%", "同比下降85.2%"),
        (4, "", "% lower than", "4% higher than"),
    ],
)
def test_a_direction_that_contradicts_the_change_is_corrected(value, before, after, sentence):
    placed = EN.place(value, "percent", before=before, after=after, change=True)
    assert placed.before + placed.text + placed.after == sentence
    assert len(placed.warnings) == 1


def test_a_contradiction_is_flagged_where_the_text_cannot_be_changed():
    assert EN.value(-85.19077, "percent", before="up ") == "[in fact down] 85.2%"


def test_words_that_only_look_like_directions_change_nothing():
    assert EN.value(12, before="down ") == "12"
    assert EN.value(-3, before="fell to ") == "-3"
    assert EN.value(-3, before="stayed above ") == "-3"
    assert EN.value(-3, before="a balance of ", after=" up from -5") == "-3"


def test_a_column_has_one_precision_and_no_false_zero():
    assert EN.column([1, 2.5, None, 1000]) == ["1.0", "2.5", "–", "1,000.0"]
    assert EN.column([5, 0.0001, 0], "currency") == ["$5.00", "<$0.01", "$0.00"]
    assert EN.column([2023, "n/a"], "year") == ["2023", "n/a"]


def test_buckets_are_named_in_the_locale():
    assert EN.bucket("2024-06", "month") == "June 2024"
    assert EN.bucket("2024-Q2", "quarter") == "Q2 2024"
    assert ZH.bucket(2024, "year") == "2024年"
    assert EN.bucket("2024-13", "month") == "2024-13"


def test_format_names_are_known_in_both_languages():
    assert all(map(is_format, ["currency", "百分比", "Number:1", "萬"]))
    assert not any(map(is_format, ["", "name", "number:x"]))


@pytest.mark.parametrize("arguments", [("xx_YY",), ("",), ("en", "dollars")])
def test_a_wrong_locale_or_currency_is_named(arguments):
    with pytest.raises(InputError, match="There is no"):
        Formatter(*arguments)


@given(st.floats() | st.integers() | st.decimals(), st.sampled_from([None, "percent", "万", "id"]))
def test_any_number_is_written_and_only_zero_reads_as_zero(value, format):
    text = EN.value(value, format)
    assert "nan" not in text.lower()
    if text.strip("%万") == "0":
        assert abs(value) < 1e-9
