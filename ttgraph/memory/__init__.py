"""Long-term memory: what was said and learned, and the part of it that belongs in a prompt."""

from ttgraph.memory.claims import KnownValue
from ttgraph.memory.claims import is_secret as is_secret
from ttgraph.memory.claims import name_words as name_words
from ttgraph.memory.claims import read_claims as read_claims
from ttgraph.memory.claims import supersessions as supersessions
from ttgraph.memory.memory import Memory
from ttgraph.memory.recalled import PromptContext, Recalled
from ttgraph.memory.record import Record
from ttgraph.memory.record import to_json as to_json
from ttgraph.memory.transfer import as_lines as as_lines
from ttgraph.settings import MemorySettings

__all__ = ["KnownValue", "Memory", "MemorySettings", "PromptContext", "Recalled", "Record"]
