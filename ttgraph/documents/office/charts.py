"""New data for a chart that its author has styled. All but the data stays as it is."""

import copy
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from ttgraph.charts import ChartSpec
from ttgraph.documents.marks import MARK, has_braces
from ttgraph.documents.office.draft import Draft
from ttgraph.documents.office.package import OFFICE, Package
from ttgraph.documents.office.xml import REL, A, C, Element, number, parse, remove
from ttgraph.documents.tags import Tags
from ttgraph.documents.values import Gap

CHART_TAGS = (C + "chart", "{http://schemas.microsoft.com/office/drawing/2014/chartex}chart")
ALT = ("descr", "title")
_DATA = ("cat", "val", "xVal", "yVal")
_AFTER_DATA = tuple(C + name for name in ("smooth", "shape", "bubbleSize", "extLst"))
_ROUND = ("pie", "pie3D", "doughnut", "ofPie")
_KINDS = (*_ROUND, "bar", "bar3D", "line", "line3D", "area", "area3D", "radar", "scatter")
_BARE_PERCENT = re.compile(r'("[^"]*"|\\.)|%')
_MOST_TICKS = 30
_ACCENTS = 6


def chart_texts(package: Package, part: str, about: Element) -> list[str]:
    """The two alt texts, then the titles with placeholders. Nothing if none has a placeholder."""
    alt = [about.get(name, "") for name in ALT]
    content = package.files.get(part, b"")
    may_have = b"{" in content or "｛".encode() in content
    titles = [_text(title) for title in _titles(parse(content))] if may_have else []
    texts = [text if has_braces(text) else "" for text in alt] + titles
    return texts if content and any(texts) else []


def ask_for_a_chart(texts: list[str], tags: Tags) -> None:
    """The first request in the alt text is for the data. `texts` are `chart_texts`, masked."""
    for found in (int(n) for text in texts[: len(ALT)] for n in MARK.findall(text)):
        tag = tags.tags[found]
        if tag.role == "fill" and tag.text and tag.kind in (None, "chart", "table"):
            tags.tags[found] = replace(tag, kind="chart")
            return


def set_texts(draft: Draft, part: str, about: Element, texts: list[str]) -> None:
    """Put back what `chart_texts` gave, filled."""
    for name, text in zip(ALT, texts, strict=False):
        if has_braces(about.get(name, "")):
            about.set(name, text)
    titles = _titles(draft.tree(part)) if texts[len(ALT) :] else []
    for title, text in zip(titles, texts[len(ALT) :], strict=False):
        for at, run in enumerate(title.findall(A + "r")):
            run.find(A + "t").text = " ".join(text.split())
            if at:
                remove(run)


def _text(paragraph: Element) -> str:
    return "".join(text.text or "" for text in paragraph.iterfind(f"{A}r/{A}t"))


def _titles(root: Element) -> list[Element]:
    return [
        p for title in root.iter(C + "title") for p in title.iter(A + "p") if has_braces(_text(p))
    ]


def _kind(plot: Element) -> str:
    return str(plot.tag).removeprefix(C).removesuffix("Chart")


def put_data(draft: Draft, part: str, spec: ChartSpec) -> None:
    """Raises a `Gap` if the data do not suit the kind of chart."""
    from ttgraph.charts import chart_part

    root = draft.tree(part)
    if spec.kind == "waterfall":
        # Its unseen series only lift our own bars.
        spec = replace(spec, kind="bar", slice_colours=())
    xml, workbook = chart_part(spec)
    fresh = list(parse(xml).iter(C + "ser"))
    own = root.findall(f"{C}chart/{C}plotArea/*/{C}ser")
    own.sort(key=lambda series: number(_setting(series, "order")))
    _check(own, fresh, spec)
    free = count(max(number(_setting(s, name)) for s in own for name in ("idx", "order")) + 1)
    scales = zip(_by_scale(own), _by_scale(fresh), strict=True) if spec.second else [(own, fresh)]
    for authors, ours in list(scales):
        for series, new in zip(_matched(authors, ours, free), ours, strict=True):
            _put_series(series, new, len(spec.categories))
    area = root.find(f"{C}chart/{C}plotArea")
    _drop_empty_plots(area)
    for axis in area.findall(C + "dateAx"):
        _as_category_axis(axis)
    for axis in area.findall(C + "valAx"):
        _fit_axis(axis, area)
    _put_workbook(draft, part, root, workbook)


def _setting(element: Element, name: str) -> str | None:
    found = element.find(C + name)
    return None if found is None else str(found.get("val"))


def _check(own: list[Element], fresh: list[Element], spec: ChartSpec) -> None:
    kinds = {_kind(series.getparent()) for series in own}
    if not kinds or not kinds.issubset(_KINDS):
        raise Gap(
            "This kind of chart cannot take new data. Use one of bars, lines, areas, slices or "
            "dots, or write the placeholder as text."
        )
    if ("scatter" in kinds) != (spec.kind == "scatter"):
        raise Gap(
            "A scatter chart takes two measures, and other charts take categories. "
            "Write “as a scatter chart” only for a scatter chart."
        )
    if spec.second and len(_by_scale(own)) != 2:
        raise Gap("Its measures need two scales. Give one series a secondary axis, or ask for one.")
    if kinds.issubset(_ROUND) and any(
        float(v.text) < 0 for v in fresh[0].iterfind(f"{C}val//{C}v")
    ):
        raise Gap("A pie cannot show amounts below zero. Make it a bar chart.")
    if kinds.issubset(_ROUND) and "doughnut" not in kinds and len(fresh) > 1:
        raise Gap("A pie shows one measure by one group. Ask for that, or make it a bar chart.")


def _by_scale(every: list[Element]) -> list[list[Element]]:
    """The series on the first axis, and then those on the second."""
    found: dict[str | None, list[Element]] = {}
    for plot in _plots(every[0].getparent().getparent()):
        found.setdefault(_setting(plot, "axId"), []).extend(
            s for s in every if s.getparent() is plot
        )
    return list(filter(None, found.values()))


def _name(series: Element) -> str:
    return "".join(v.text or "" for v in series.iterfind(f"{C}tx//{C}v")).strip().casefold()


def _matched(own: list[Element], fresh: list[Element], free: Iterator[int]) -> list[Element]:
    """The author's series for each new one: that of its name, or else the next that is left."""
    left, named = list(own), list[Element | None]()
    for new in fresh:
        named.append(next((series for series in left if _name(series) == _name(new)), None))
        left = [series for series in left if series is not named[-1]]
    # In bars with a line, the line is the exception, so further series are more bars.
    model = own[0].getparent().findall(C + "ser")[-1]
    last, pattern, found = model, copy.deepcopy(model), []
    for series in named:
        if series is None and not left:
            left = [_recoloured(copy.deepcopy(pattern), next(free))]
            last.addnext(left[0])
            last = left[0]
        found.append(left.pop(0) if series is None else series)
    for series in left:
        remove(series)
    return found


def _recoloured(series: Element, index: int) -> Element:
    for name in ("idx", "order"):
        for setting in series.findall(C + name):
            setting.set("val", str(index))
    for point in series.findall(C + "dPt"):
        remove(point)
    looks = [*series.findall(C + "spPr"), *series.findall(f"{C}marker/{C}spPr")]
    for fill in (fill for look in looks for fill in look.iter(A + "solidFill")):
        fill[:] = [fill.makeelement(A + "schemeClr", val=f"accent{index % _ACCENTS + 1}")]
    return series


def _put_series(series: Element, new: Element, points: int) -> None:
    own_code = series.findtext(f"{C}val//{C}formatCode") or "General"
    for old in [
        *_stale(series, points),
        *(e for n in ("tx", *_DATA) for e in series.findall(C + n)),
    ]:
        remove(old)
    series.insert(2, copy.deepcopy(new.find(C + "tx")))
    at = next((at for at, child in enumerate(series) if child.tag in _AFTER_DATA), len(series))
    series[at:at] = [copy.deepcopy(data) for name in _DATA for data in new.findall(C + name)]
    code = series.find(f"{C}val//{C}formatCode")
    if code is None:
        return
    is_rate = "%" in (code.text or "")
    if own_code != "General":
        code.text = _as_typed(own_code) if is_rate else own_code
    for format in _formats(series) if is_rate else ():
        format.set("formatCode", _as_typed(format.get("formatCode", "")))


def _as_typed(code: str) -> str:
    """Our rates are in percent already, and a bare % in a format would multiply them again."""
    return _BARE_PERCENT.sub(lambda found: found[1] or '"%"', code)


def _formats(series: Element) -> Iterator[Element]:
    """The number formats that show a series's values."""
    plot = series.getparent()
    for labels in (*series.findall(C + "dLbls"), *plot.findall(C + "dLbls")):
        if _setting(labels, "showPercent") not in ("1", "true"):
            yield from labels.iter(C + "numFmt")
    if _setting(plot, "grouping") != "percentStacked":
        for axis in plot.getparent().findall(C + "valAx"):
            yield from axis.findall(C + "numFmt") if _is_on(plot, axis) else ()


def _stale(series: Element, points: int) -> Iterator[Element]:
    """What spoke of the old data: points past the end, typed labels, and other ranges of cells."""
    for point in (*series.findall(C + "dPt"), *series.findall(f"{C}dLbls/{C}dLbl")):
        if number(_setting(point, "idx")) >= points or point.find(f"{C}tx//{A}r") is not None:
            yield point
    yield from (bars for bars in series.findall(C + "errBars") if bars.find(f".//{C}f") is not None)
    yield from series.findall(C + "extLst")
    yield from series.getparent().findall(C + "extLst")


def _is_on(plot: Element, axis: Element) -> bool:
    return _setting(axis, "axId") in [id_.get("val") for id_ in plot.findall(C + "axId")]


def _plots(area: Element) -> list[Element]:
    return [child for child in area if str(child.tag).endswith("Chart")]


def _drop_empty_plots(area: Element) -> None:
    for plot in _plots(area):
        if plot.find(C + "ser") is None:
            remove(plot)
    for axis in [child for child in area if str(child.tag).endswith("Ax")]:
        if not any(_is_on(plot, axis) for plot in _plots(area)):
            remove(axis)


def _as_category_axis(axis: Element) -> None:
    """The new categories are texts, such as "Jun 2025", and not serial numbers of days."""
    axis.tag = C + "catAx"
    for setting in [*axis, *axis.findall(f"{C}scaling/*")]:
        if str(setting.tag).endswith(("Unit", "}min", "}max")):
            remove(setting)


def _fit_axis(axis: Element, area: Element) -> None:
    """Let go of fixed limits that would cut the new data off."""
    plots = [plot for plot in _plots(area) if _is_on(plot, axis)]
    values: list[float] = []
    for plot in plots:
        if _setting(plot, "grouping") == "percentStacked":
            return
        across = _kind(plot) == "scatter" and _setting(plot, "axId") == _setting(axis, "axId")
        piles: dict[object, float] = {}
        data = "xVal" if across else "yVal" if _kind(plot) == "scatter" else "val"
        for point in plot.iterfind(f"{C}ser/{C}{data}//{C}pt"):
            amount = float(point.findtext(C + "v"))
            pile = (
                (point.get("idx"), amount < 0) if _setting(plot, "grouping") == "stacked" else point
            )
            piles[pile] = piles.get(pile, 0) + amount
        values += piles.values()
    limits = {name: axis.find(f"{C}scaling/{C}{name}") for name in ("min", "max")}
    low, high = min(values, default=0), max(values, default=0)
    cut = [
        limit
        for name, limit in limits.items()
        if limit is not None and (low < _amount(limit) if name == "min" else high > _amount(limit))
    ]
    steps = [*axis.findall(C + "majorUnit"), *axis.findall(C + "minorUnit")]
    crowded = steps and max(high, 0) - min(low, 0) > _MOST_TICKS * _amount(steps[0])
    for setting in (*cut, *(steps if cut or crowded else ())):
        remove(setting)


def _amount(setting: Element) -> float:
    try:
        return float(setting.get("val", ""))
    except ValueError:
        return 0


def _put_workbook(draft: Draft, part: str, root: Element, workbook: bytes) -> None:
    """The old workbook may hold anything, or be a link to a file, so it goes."""
    for old in root.findall(C + "externalData"):
        draft.unrelate(part, old.get(REL + "id"))
        remove(old)
    pattern = f"{part.partition('/')[0]}/embeddings/chart{{}}.xlsx"
    data = draft.add(pattern, workbook, f"{OFFICE}.spreadsheetml.sheet")
    link = root.makeelement(C + "externalData", {REL + "id": draft.relate(part, "package", data)})
    later = (C + "printSettings", C + "userShapes", C + "extLst")
    root.insert(next((at for at, e in enumerate(root) if e.tag in later), len(root)), link)
