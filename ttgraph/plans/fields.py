"""What each column of a plan's result means."""

from dataclasses import replace

from ttgraph.language import capital, has_chinese
from ttgraph.plans import algebra as a
from ttgraph.plans.labels import Labels, is_part_of
from ttgraph.plans.query import Occasion
from ttgraph.plans.traits import column_format, traits_of
from ttgraph.plans.windows import is_time
from ttgraph.semantics import Ref, Refusal
from ttgraph.sources import Field, Role

_CYCLE_FORMATS = {"weekday": "weekday", "month_of_year": "month_name", "hour": "id"}


def fields_of(labels: Labels, plan: a.Plan, occasion: Occasion) -> tuple[Field, ...]:
    titles = {heading.of: heading.title for heading in plan.headings if heading.title}
    fields = []
    for each in plan.columns:
        if isinstance(each, a.Measure):
            field = _of_measure(labels, plan, each)
        else:
            field = _of_group(labels, each, occasion)
            if not plan.measures and isinstance(each, Ref) and labels.schema.is_quantity(each):
                # In a listing, a quantity is a measure of its row.
                field = replace(field, role="measure", additive=labels.schema.is_additive(each))
        fields.append(replace(field, label=titles.get(each, field.label)))
    if plan.measures and (plan.totals or any(isinstance(g, a.Top) for g in plan.groups)):
        fields.append(Field("level", "level"))
    return tuple(fields)


def _of_measure(labels: Labels, plan: a.Plan, measure: a.Measure) -> Field:
    schema, traits = labels.schema, traits_of(labels.schema, measure)
    role, owner = _role(labels, plan, measure)
    if isinstance(measure, a.Share) and is_part_of(measure.part, measure.whole):
        part = traits_of(schema, measure.part)
        if not part.sums:
            name = capital(labels.measure(measure.part))
            raise Refusal(f"{name} does not add up, so nothing has a share of it.")
    over_time = any(is_time(schema, group) for group in plan.groups)
    return Field(
        capital(labels.measure(measure)),
        role,
        traits.format,
        additive=traits.additive and not (traits.balance and over_time),
        of=plan.columns.index(owner) if owner in plan.columns else None,
        better=traits.better,
    )


def _role(labels: Labels, plan: a.Plan, measure: a.Measure) -> tuple[Role, a.Measure | None]:
    """Its role, and the measure that it has this role for."""
    changes = {each.base: each.of for each in plan.measures if isinstance(each, a.Change)}
    match measure:
        case a.Change(of, _, shown):
            return "direction" if shown == "direction" else "change", of
        case a.Arithmetic(of, "-", base) if _is_base(labels, base, of):
            return "change", of
        case a.Share(part, whole) if is_part_of(part, whole) or part in plan.measures:
            return "share", part
        case a.Window() if measure.ranks:
            return "rank", None
        case a.Shift(of):
            return "previous", of
        case a.During(of) if measure in changes:
            return "previous", changes[measure]
    actual = traits_of(labels.schema, measure).target_of
    if actual and (measure in changes or a.Metric(actual) in plan.measures):
        return "target", changes.get(measure, a.Metric(actual))
    return "measure", None


def _is_base(labels: Labels, base: a.Measure, of: a.Measure) -> bool:
    """Whether `base` is the same measure in an earlier period, or its target."""
    actual = traits_of(labels.schema, base).target_of
    return (isinstance(base, a.Shift) and base.of == of) or bool(actual and a.Metric(actual) == of)


def _of_group(labels: Labels, group: a.Group, occasion: Occasion) -> Field:
    schema, label = labels.schema, capital(labels.group(group))
    if isinstance(group, Ref | a.Cohort) and group.grain:
        start = occasion.fiscal_year_start if group.grain in ("quarter", "year") else 1
        return Field(label, "time", grain=group.grain, fiscal_year_start=start)
    if isinstance(group, a.Cycle | a.Age):
        return Field(label, "dimension", _CYCLE_FORMATS.get(getattr(group, "unit", ""), "id"))
    ref = group.each if isinstance(group, a.Top) else group
    assert isinstance(ref, Ref)
    names, column = other_names(labels, ref), schema.plain(ref)
    if ref is not group or ref.sql:
        return Field(label, "dimension", names=names)
    if column is None and not ref.defined:
        return Field(label, "dimension", None if schema.label(ref.table) else "id")
    form = column_format(schema, ref)
    if form == "year":
        return Field(label, "time", form, "year")
    if column and not ref.since and schema.column(*column).kind == "date":
        return Field(label, "time", grain="day")
    return Field(label, "dimension", form, names=names)


def other_names(labels: Labels, ref: Ref) -> tuple[tuple[str, str], ...]:
    """For each stored value in another script than the request's, its first name in that one."""
    found: dict[str, str] = {}
    for stored, names in labels.schema.value_names(ref):
        fitting = [name for name in names if has_chinese(name) == labels.chinese]
        if fitting and has_chinese(str(stored)) != labels.chinese:
            found.setdefault(str(stored), fitting[0])
    return tuple(found.items())
