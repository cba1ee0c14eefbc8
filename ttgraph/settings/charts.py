"""Settings: how charts are drawn."""

from pydantic import Field

from ttgraph.settings.section import Section


class ChartSettings(Section):
    """How charts are drawn."""

    max_points: int = Field(default=10_000, ge=1)
    """A chart with more points than this is refused."""
    max_bars: int = Field(default=30, ge=2)
    """Of more categories than this, a bar chart shows the largest and says so."""
    max_slices: int = Field(default=7, ge=2, le=8)
    """The slices of a pie, with the one that gathers the rest."""
    max_series: int = Field(default=6, ge=2, le=8)
    """The lines, or the bars in a group or stack, with the one that gathers the rest."""
    font: str | None = None
    """The font family of pictures. Unset, an installed one that has the labels' characters."""
