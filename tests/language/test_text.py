import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from ttgraph.language.names import split_name
from ttgraph.language.ranking import BM25
from ttgraph.language.text import keywords, language_of, normalise, simplified, words


def test_width_case_script_and_apostrophes_are_levelled():
    assert normalise("ＵＳＡ’s 銷\u200b售額") == "usa's 销售额"
    assert keywords("妳喜歡甚麼電影？") == keywords("你喜欢什么电影?") == ["喜欢", "电影"]


@given(st.text(st.characters(min_codepoint=0x20, max_codepoint=0x9FFF)))
def test_simplifying_keeps_offsets(text):
    assert len(simplified(text)) == len(text)


def test_mixed_text_is_split_in_order():
    assert words("Don't 用Python寫order_id 2024年") == [
        *("don't", "用", "python", "写", "order", "id", "2024", "年")
    ]


def test_keywords_are_stems_without_stop_words():
    assert keywords("What are Ana's running shoes?") == ["ana", "run", "shoe"]


def test_a_name_in_another_script_does_not_change_the_language():
    assert language_of("What was the revenue in 华东 last month?") == "en"
    assert language_of("Rock 的收入") == "zh"
    assert language_of("") == "en"


def test_english_never_loads_the_chinese_tools():
    script = (
        "import sys; from ttgraph.language.text import keywords; keywords('Café orders');"
        "assert not {'rjieba', 'opencc'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_rare_word_outweighs_a_common_one():
    scores = BM25([["tea", "cup"], ["tea", "pot"], ["milk", "jug"], []]).scores(["tea", "jug"])
    assert scores[2] > scores[0] == scores[1] > scores[3] == 0
    assert BM25([]).scores(["tea"]) == []


def test_a_name_parts_at_underscores_and_changes_of_case():
    assert split_name("BillingCountry unit_price") == "Billing Country unit price"
    assert split_name("HTTPStatus userIDs B2B") == "HTTP Status user IDs B2B"
    assert split_name("salesYoY customerID", shown=True) == "sales YoY customer ID"
