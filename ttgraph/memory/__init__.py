"""Long-term memory: what was said and learned, and the part of it that belongs in a prompt."""

from ttgraph.memory.claims import KnownValue
from ttgraph.memory.memory import Memory
from ttgraph.memory.recalled import PromptContext, Recalled
from ttgraph.memory.record import Record
from ttgraph.settings.memory import MemorySettings

__all__ = ["KnownValue", "Memory", "MemorySettings", "PromptContext", "Recalled", "Record"]
