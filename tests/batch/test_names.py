from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ttgraph import InputError
from ttgraph.batch.names import file_names


@given(st.lists(st.text(), min_size=1, unique=True))
@example(["../up", "a/b", "a-b", "a b", "A B", "CON", "", ".", "华东", "x" * 400, "x" * 401])
def test_any_values_give_safe_and_distinct_names(values):
    paths = file_names("out/{name}.docx", [{"name": value} for value in values])
    assert {(path.parent, path.suffix) for path in paths} == {(Path("out"), ".docx")}
    assert len({path.name.casefold() for path in paths}) == len(values)
    assert all(len(p.name.encode()) < 100 and p.name[0] not in ".-" for p in paths)
    assert "CON.docx" not in {path.name for path in paths}


def test_plain_values_stay_readable():
    paths = file_names("{name}.pdf", [{"name": "Czech Republic"}, {"name": "华东"}])
    assert list(map(str, paths)) == ["Czech-Republic.pdf", "华东.pdf"]


@pytest.mark.parametrize(("pattern", "message"), [("all.pdf", "one name"), ("{zone}.pdf", "zone")])
def test_a_pattern_must_tell_the_reports_apart(pattern, message):
    with pytest.raises(InputError, match=message):
        file_names(pattern, [{"name": "a"}, {"name": "b"}])


def test_a_field_matches_its_column_in_any_case():
    assert file_names("{country}.pdf", [{"Country": "Peru"}]) == [Path("Peru.pdf")]
