"""Settings: many reports from one template."""

from pydantic import Field

from ttgraph.settings.section import Section


class BatchSettings(Section):
    """Many reports from one template."""

    max_reports: int = Field(default=100_000, ge=1)
    """The most reports in one batch."""
    broker: str | None = Field(default=None, repr=False)
    """The Redis URL that `ttgraph worker` and `ttgraph batch --queue` share."""
    queue: str = "ttgraph"
    """The queue's name. Give each project its own."""
    resend_after: float = Field(default=60, gt=0)
    """The seconds without any result after which reports that a worker took are sent again."""
