"""How much of a finished report `learn` gets right in the next period, and what `check` finds.

python benchmarks/finished/run.py SHARED_DATA_FOLDER [NAME ...] [--keep FOLDER] [--verbose]

Each report is learned with its definitions, and again with none. Its figures are then compared
with those that its own SQL gives for the next period. For `check`, a seventh of its numbers are
mistyped: two digits swapped, one digit changed, the last period's figure left in, or a tenth added.
"""

import argparse
import re
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

from writing import FIGURE, HERE, Case, save

from ttgraph import Agent, Settings
from ttgraph.documents import open_finished

GAP = re.compile(r"(?:⚠ )?\[(?:not filled|未能填写).*?\]|∅")
WAYS = ({"增长", "上升", "增加", "提高"}, {"下降", "减少", "降低"}, {"fell", "declined", "dropped"})
NUMBER = re.compile(r"[-+]?\d[\d,]*(?:\.\d+)?")


def plain(text):
    return FIGURE.sub(r"\2", text)


def _shown(passage):
    """Without the sources that a deck gets in its speaker's notes."""
    root = hasattr(passage.origin, "iterancestors") and next(
        passage.origin.iterancestors("{*}notes"), None
    )
    return "" if root not in (None, False) else GAP.sub("∅", passage.text.strip())


def compared(truth, filled):
    """Each figure's kind and right text, with what the filled report has in its place."""
    own, other = (open_finished(path, Settings().documents) for path in (truth, filled))
    wanted, got = (list(filter(None, map(_shown, each.passages))) for each in (own, other))
    shapes = [[re.sub(r"[\d,.+-]+", "#", plain(text)) for text in each] for each in (wanted, got)]
    places = {at: at for at in range(len(wanted))}
    if len(got) < len(wanted) or wanted[-1][:3] != got[len(wanted) - 1][:3]:
        codes = SequenceMatcher(None, *shapes, autojunk=False).get_opcodes()
        places = {
            a + n: b + n for _, a, end, b, stop in codes for n in range(min(end - a, stop - b))
        }
    for at, text in enumerate(wanted):
        parts, shown = FIGURE.split(text), got[places[at]] if at in places else ""
        same = plain(text) == shown
        slots = [
            r"([-+]?[\d,.]+|∅|[^\d]+?)" if NUMBER.fullmatch(p) else "(.+?)" for p in parts[2::3]
        ]
        pattern = "".join(re.escape(a) + b for a, b in zip(parts[::3], [*slots, ""], strict=True))
        found = re.fullmatch(pattern, shown, re.DOTALL)
        for number, (kind, right) in enumerate(zip(parts[1::3], parts[2::3], strict=True), 1):
            yield kind, right, right if same else found[number] if found else shown, plain(text)
    for a, b in zip(
        *([s for s in e.sheets if s.chart is not None] for e in (own, other)), strict=True
    ):
        values = [
            sorted(round(float(c[0].text), 1) for r in s.rows[1:] for c in r[1:] if c[0].text)
            for s in (a, b)
        ]
        is_marked = b.beside and GAP.search(b.beside.text)
        yield (
            "d",
            "chart",
            "chart" if values[0] == values[1] else b.beside.text if is_marked else "old",
            "a chart",
        )


def score_learning(case, agent, folder, verbose):
    suffix, counts = case.settings["format"], Counter()
    report, truth, template, filled = (
        folder / f"{n}.{suffix}" for n in ("report", "truth", "template", "next")
    )
    save(plain(case.text()), report)
    save(case.text(1), truth)
    learned = agent.learn(report, template, case.period()[0], replace=True)
    agent.report(template, filled, case.period(1)[0], locked=True)
    for kind, right, shown, text in compared(truth, filled):
        verdict = "right" if _same(shown, right) else "marked" if GAP.search(shown) else "wrong"
        counts[kind, verdict] += 1
        if verbose and verdict != ("marked" if kind == "o" else "right"):
            print(f"    {verdict}: {right} -> {shown[:40]}    in {text[:110]}")
    if verbose > 1:
        print(learned.text)
    return counts


def _same(shown, right):
    """Any word for the same direction will do, and "no data" for a sum of nothing."""
    if any({shown, right} <= words for words in WAYS):
        return True
    return shown.strip().lstrip("+") == right.lstrip("+") or (
        right in ("0", "0.00") and not re.search(r"[1-9∅]", shown)
    )


def mistyped(case, random):
    """The report's text with some numbers wrong, and those numbers."""
    before = iter([found[2] for found in FIGURE.finditer(case.text(-1))] + [""] * 1000)
    text, wrong = case.text(), []
    charts = [found.span() for found in re.finditer(r"^chart:.*(?:\n\|.*)+", text, re.MULTILINE)]
    years = {str(case.period()[1].year + n) for n in (-1, 0, 1)}

    def slip(found):
        old, stale = found[2], next(before)
        is_date = old in years or re.match(
            r"[年月日]| (?:to )?⟦d\d+⟧ ⟦d[A-Z]| ⟦d[A-Z]", text[found.end() :]
        )
        is_date = is_date or text[: found.start()].endswith("Q")
        is_charted = any(start <= found.start() < end for start, end in charts)
        if (
            found[1] != "d"
            or not NUMBER.fullmatch(old)
            or is_date
            or is_charted
            or random.random() > 1 / 7
        ):
            return old
        places = [at for at, character in enumerate(old) if character.isdigit()]
        at, way, new = random.choice(places), random.randrange(4), list(old)
        if way == 0 and at + 1 in places and old[at] != old[at + 1] != "0":
            new[at : at + 2] = old[at + 1], old[at]
        elif way == 1 and NUMBER.fullmatch(stale) and stale != old:
            new = stale
        elif way == 2 and len(places) > 2:
            spec = f"{'+' * (old[0] == '+')}{',' * (',' in old)}.{len(old.partition('.')[2])}f"
            new = format(float(old.replace(",", "")) * 1.1, spec)
        else:
            new[at] = random.choice([digit for digit in "123456789" if digit != old[at]])
        wrong.append("".join(new))
        return wrong[-1]

    return FIGURE.sub(slip, text), wrong


def score_checking(case, agent, folder, verbose):
    counts, path = Counter(), folder / f"mistyped.{case.settings['format']}"
    for seed in range(2):
        text, wrong = mistyped(case, Random(f"{case.name} {seed}"))
        save(text, path)
        left = Counter(number.lstrip("+-") for number in wrong)
        for figure in agent.check(path, case.period()[0]).figures:
            digits = NUMBER.search(figure.written) if figure.kind == "number" else None
            is_wrong = digits and left[digits[0].lstrip("+-")] > 0
            if figure.status == "contradicted" and is_wrong:
                left[digits[0].lstrip("+-")] -= 1
            elif figure.status == "contradicted":
                counts["false"] += 1
                verbose and print(
                    f"    called wrong: {figure.written} in {figure.sentence}: {figure.query}"
                )
            counts["true"] += figure.status != "fixed"
        counts.update(mistyped=len(wrong), found=len(wrong) - left.total(), true=-len(wrong))
        for number in left.elements() if verbose else ():
            line = next(line for line in text.splitlines() if number in line)
            print(f"    missed: {number} in …{line[max(line.find(number) - 60, 0) :][:100]}")
    return counts


def summary(counts):
    total = sum(counts["d", verdict] for verdict in ("right", "marked", "wrong"))
    wrong = counts["d", "wrong"] + counts["o", "wrong"] + counts["f", "wrong"]
    fixed = sum(counts["f", verdict] for verdict in ("right", "marked", "wrong"))
    return (
        f"right {counts['d', 'right']}/{total} ({counts['d', 'right'] / max(total, 1):.0%}), "
        f"wrong and unmarked {wrong}, fixed numbers kept {counts['f', 'right']}/{fixed}; "
        f"mistyped found {counts['found']}/{counts['mistyped']} "
        f"({counts['found'] / max(counts['mistyped'], 1):.0%}), "
        f"true called wrong {counts['false']}/{counts['true']}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--only", choices=["learn", "check"])
    parser.add_argument("--definitions", choices=["given", "drafted"])
    parser.add_argument("--verbose", "-v", action="count", default=0)
    options = parser.parse_args()
    totals = {
        mode: Counter() for mode in ("given", "drafted") if options.definitions in (None, mode)
    }
    with tempfile.TemporaryDirectory() as scratch:
        root = options.keep or Path(scratch)
        root.mkdir(exist_ok=True)
        for path in sorted((HERE / "reports").glob("*.txt")):
            if options.names and not path.name.startswith(tuple(options.names)):
                continue
            case = Case(path, options.shared, root)
            for mode, total in totals.items():
                (folder := root / f"{case.name}-{mode}").mkdir(exist_ok=True)
                semantics, counts = case.semantics if mode == "given" else None, Counter()
                with Agent(case.data, semantics, model=None, home=root / "home") as agent:
                    for name, score in (("learn", score_learning), ("check", score_checking)):
                        if options.only in (None, name):
                            counts += score(case, agent, folder, options.verbose)
                print(f"{case.name}, definitions {mode}: {summary(counts)}", flush=True)
                total += counts
    for mode, total in totals.items():
        print(f"All, definitions {mode}: {summary(total)}")


if __name__ == "__main__":
    main()
