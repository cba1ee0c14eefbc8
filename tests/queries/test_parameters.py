from pathlib import Path

import pytest

from tests.helpers import write
from ttgraph import InputError

TEMPLATE = "# {{ country }}\n\n{{ revenue }} from {{ number of orders }} orders."


def report(shop, template=TEMPLATE, locked=False, each=("country",), **params):
    write("monthly.md", template)
    with shop.agent() as agent:
        return agent.report("monthly.md", "out.md", "2024", params, locked, each=each)


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize("given", ["usa", " USA ", "America", "美国", "ＵＳＡ"])
def test_a_parameter_is_matched_to_its_stored_value_in_every_run(shop, given, locked):
    report(shop, country="Norway")
    filled = report(shop, locked=locked, country=given)
    assert [each.rows for each in filled.placeholders] == [[[165]], [[3]]]
    assert Path("out.md").read_text().startswith("# USA")


@pytest.mark.parametrize("locked", [False, True])
def test_a_value_that_is_not_stored_is_refused_with_the_nearest(shop, locked):
    report(shop, country="USA")
    with pytest.raises(InputError, match=r'no country "Norwy".*Norway'):
        report(shop, locked=locked, country="Norwy")
    assert report(shop, country="Norway").placeholders[0].rows == [[80]]


@pytest.mark.parametrize("first", ["usa", "America", "Narnia"])
def test_an_entry_does_not_depend_on_the_value_of_its_first_run(shop, first):
    template = "# {{ country }} sales\n\n{{ revenue }}"
    if first == "Narnia":
        with pytest.raises(InputError, match="Narnia"):
            report(shop, template, each=(), country=first)
    else:
        assert report(shop, template, each=(), country=first).placeholders[0].rows == [[165]]
    assert report(shop, template, each=(), country="Norway").placeholders[0].rows == [[80]]


def test_two_spellings_that_are_both_stored_are_not_guessed_between(shop):
    shop.change("INSERT INTO customers VALUES (5, 'Ed', 'Usa')")
    report(shop, country="Norway")
    with pytest.raises(InputError, match="'USA', 'Usa'"):
        report(shop, country="usa")


def test_own_sql_gets_the_stored_value_or_a_warning(shop):
    template = "{{ SELECT COUNT(*) FROM customers AS c WHERE c.country IN (:land) }}"
    assert report(shop, template, each=(), land="norway").placeholders[0].rows == [[2]]
    filled = report(shop, template, each=(), land="Peru")
    assert filled.placeholders[0].rows == [[0]]
    assert any('no land "Peru"' in warning for warning in filled.warnings)


def test_a_threshold_is_no_stored_value(shop):
    template = "{{ SELECT COUNT(*) FROM orders WHERE total > :least }}"
    filled = report(shop, template, each=(), least=99)
    assert (filled.placeholders[0].rows, filled.warnings) == ([[2]], ())


def test_a_parameter_that_nothing_uses_is_named(shop):
    filled = report(shop, "By {{ author }}\n\n{{ revenue }}", each=(), country="USA", author="Al")
    [warning] = [each for each in filled.warnings if "parameter" in each]
    assert "does not use the parameter country" in warning


def test_a_parameter_that_is_missing_is_not_a_list_of_all_values(shop):
    with pytest.raises(InputError, match="--param country=VALUE"):
        report(shop, each=())
    assert not Path("out.md").exists()
    assert report(shop, "{{ table: country }}", each=()).status == "answered"
