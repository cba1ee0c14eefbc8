"""The facts about a measure against its target."""

from ttgraph.charts import Columns, inline, total
from ttgraph.documents.prose.facts import WHOLE
from ttgraph.documents.prose.narrator import Narrator, sign_of


def tell_against_target(narrator: Narrator, columns: Columns) -> bool:
    """Returns whether there was a target to tell of."""
    column = columns.role("target")
    if column is None or columns.fields[column].of != columns.numbers[0]:
        return False
    pairs = list(zip(columns.values(columns.numbers[0]), columns.values(column), strict=True))
    names = columns.names(columns.keys, narrator.formatter) or [WHOLE] * len(pairs)
    # A row with no target would count as all excess.
    if any(target is None for _, target in pairs) or len(set(names)) < len(names):
        return False
    narrator.facts.fixed = True
    narrator.facts.labels.append(columns.fields[column].label)
    label = inline(columns.fields[column].label)
    if len(pairs) == 1 or narrator.field.additive:
        actual, target = (total(side) or 0.0 for side in zip(*pairs, strict=True))
        narrator.say(
            {1: "above_target", -1: "below_target", 0: "on_target"}[sign_of(actual, target)],
            size=narrator.movement(WHOLE, actual, target)["size"],
            target=label,
            value=narrator.amount(WHOLE, target, "previous"),
        )
    gaps = {name: (a or 0.0) - (t or 0.0) for name, (a, t) in zip(names, pairs, strict=True)}
    for sign, key in ((1, "furthest_above"), (-1, "furthest_below")) if len(gaps) > 1 else ():
        name, runner_up = sorted(gaps, key=lambda each: -sign * gaps[each])[:2]
        if sign_of(gaps[name], 0) == sign and sign_of(gaps[name], gaps[runner_up]):
            size = narrator.amount(name, gaps[name], "change")
            narrator.say(key, name=name, target=label, size=size)
    return True
