"""Prompts that fit: priorities, budgets, recall and frames, for ttgraph and any LangGraph app."""

from ttgraph.context.assembly import Prompt
from ttgraph.context.components import Component, Place
from ttgraph.context.excerpts import fold
from ttgraph.context.explain import explain
from ttgraph.context.fit import fit_messages
from ttgraph.context.frames import (
    ComponentRecord,
    Frame,
    Priority,
    PromptRecord,
    Shared,
    check_limits,
)
from ttgraph.context.rounds import fetch_result
from ttgraph.context.scope import Scope, current_scope
from ttgraph.models.base import Reply

__all__ = [
    "Component",
    "ComponentRecord",
    "Frame",
    "Place",
    "Priority",
    "Prompt",
    "PromptRecord",
    "Reply",
    "Scope",
    "Shared",
    "check_limits",
    "current_scope",
    "explain",
    "fetch_result",
    "fit_messages",
    "fold",
]
