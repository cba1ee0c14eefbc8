"""Prompts that fit: priorities, budgets, recall and frames, for ttgraph and any LangGraph app."""

from typing import TYPE_CHECKING, Any

from ttgraph.context.assembly import Prompt
from ttgraph.context.components import Component, Place
from ttgraph.context.components import table_text as table_text
from ttgraph.context.digest import model_digest
from ttgraph.context.excerpts import Count as Count
from ttgraph.context.excerpts import fold
from ttgraph.context.excerpts import largest as largest
from ttgraph.context.fit import fit_messages
from ttgraph.context.frames import QUERY_STAGE as QUERY_STAGE
from ttgraph.context.frames import (
    ComponentRecord,
    Frame,
    Priority,
    PromptRecord,
    Shared,
    check_limits,
)
from ttgraph.context.frames import Spent as Spent
from ttgraph.context.frames import frame_below as frame_below
from ttgraph.context.rounds import FETCH_SCHEMA as FETCH_SCHEMA
from ttgraph.context.rounds import FETCH_TOOL as FETCH_TOOL
from ttgraph.context.rounds import fetch_result
from ttgraph.context.scope import Journal as Journal
from ttgraph.context.scope import Scope, current_scope
from ttgraph.context.scope import carrying_on as carrying_on
from ttgraph.context.scope import keep_result as keep_result
from ttgraph.context.scope import lent as lent
from ttgraph.context.threads import finished as finished
from ttgraph.context.threads import on_a_new_stack as on_a_new_stack
from ttgraph.context.tree_text import explain
from ttgraph.errors import InputError
from ttgraph.models import Reply
from ttgraph.settings import ContextSettings

if TYPE_CHECKING:
    from ttgraph.context.middleware import TTContextMiddleware

__all__ = [
    "Component",
    "ComponentRecord",
    "ContextSettings",
    "Frame",
    "Place",
    "Priority",
    "Prompt",
    "PromptRecord",
    "Reply",
    "Scope",
    "Shared",
    "TTContextMiddleware",
    "check_limits",
    "current_scope",
    "explain",
    "fetch_result",
    "fit_messages",
    "fold",
    "model_digest",
]


class _WithoutLangChain:
    """Stands in for the middleware, so that importing its name never needs the extra."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        raise InputError(
            "TTContextMiddleware needs the langchain package.",
            "Run: pip install 'ttgraph[langchain]'",
        )


def __getattr__(name: str) -> Any:
    if name != "TTContextMiddleware":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        from ttgraph.context.middleware import TTContextMiddleware
    except ImportError:
        return _WithoutLangChain
    return TTContextMiddleware
