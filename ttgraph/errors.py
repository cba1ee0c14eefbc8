"""Errors, split into the caller's mistakes and the failures of a run."""

from collections.abc import Sequence

__all__ = ["BudgetError", "InputError", "RunError", "TTGraphError", "TemplateError"]


class TTGraphError(Exception):
    """An expected error. Its text is one line that names the cause, then the fix."""

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}".strip()


class InputError(TTGraphError, ValueError):
    """A mistake in what the caller gave: a file, a setting, an argument. Exit code 2."""


class TemplateError(InputError):
    """Every mistake in one template, each with its place."""

    def __init__(self, cause: str, fix: str = "", problems: Sequence[str] = ()) -> None:
        super().__init__(cause, fix)
        self.problems = list(problems)

    def __str__(self) -> str:
        return "\n  ".join([super().__str__(), *self.problems])


class RunError(TTGraphError):
    """Something failed while the work was under way."""


class QueryError(RunError):
    """One query did not run. Other queries still can."""


class QueryRefused(QueryError):
    """The query would do something other than read the data."""


class QueryFailed(QueryError):
    """The engine could not run the query, as when a table is gone."""


class QueryTimeout(QueryError):
    """The query ran past its time limit."""


class SourceUnavailable(RunError):
    """The database stopped answering."""


class ModelError(RunError):
    """One model call failed, or its reply was cut off."""


class ModelUnavailable(ModelError):
    """The model or its server is not there, so another try would fail too."""


class BudgetError(RunError):
    """What must be kept does not fit, or a limit of depth, turns or tokens was reached."""


class StoreError(RunError):
    """A file or store could not be read or written."""
