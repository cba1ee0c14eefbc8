"""Find installed fonts that have a chart's characters."""

import threading
import unicodedata
from functools import cache
from pathlib import Path

from ttgraph.charts.spec import ChartSpec

BUNDLED = "DejaVu Sans"
_PLAIN = ("Arial", "Helvetica", "Liberation Sans", BUNDLED)
_CHINESE = (
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK JP",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "SimHei",
    "Microsoft JhengHei",
    "Arial Unicode MS",
)
# matplotlib's fonts, and its list of them, are shared by all threads and are not safe for it.
LOCK = threading.RLock()


def characters(spec: ChartSpec) -> set[str]:
    texts = [spec.title, spec.note, *spec.categories, *spec.axis.labels]
    texts += [text for series in spec.series for text in (series.name, *series.labels)]
    return {char for char in set("".join(texts)) if unicodedata.category(char)[0] not in "CZ"}


def families_for(spec: ChartSpec) -> tuple[list[str], set[str]]:
    """The font families to draw with, in order, and the characters that none of them has."""
    with LOCK:
        families, lacking = _cover(spec)
        if lacking and _found_new_fonts():
            families, lacking = _cover(spec)
        return families, lacking


def _cover(spec: ChartSpec) -> tuple[list[str], set[str]]:
    from matplotlib.font_manager import fontManager

    installed = {font.name: font.fname for font in fontManager.ttflist if font.style == "normal"}
    # This one has a box for every character.
    others = sorted(name for name in installed if not name.startswith("Last Resort"))
    families, lacking = [], characters(spec)
    for name in (spec.font, *_PLAIN, *_CHINESE, *others):
        if name in installed and (had := lacking & _characters_of(installed[name])):
            families.append(name)
            lacking -= had
        if not lacking:
            break
    return families or [BUNDLED], lacking


@cache
def _characters_of(path: str) -> frozenset[str]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(map(chr, FT2Font(path).get_charmap()))
    except (OSError, RuntimeError):
        return frozenset()


@cache
def _found_new_fonts() -> bool:
    """matplotlib lists the fonts once and for all, so one installed since would stay unseen."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    new = set(findSystemFonts()) - {str(font.fname) for font in fontManager.ttflist}
    for path in sorted(new):
        try:
            fontManager.addfont(Path(path))
        except (OSError, RuntimeError, NotImplementedError):
            continue
    return bool(new)
