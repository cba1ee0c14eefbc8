"""Settings, from arguments, then `TTGRAPH_*` variables, then `ttgraph.yaml`."""

from ttgraph.settings.charts import ChartSettings as ChartSettings
from ttgraph.settings.context import ContextSettings as ContextSettings
from ttgraph.settings.conversation import ConversationSettings as ConversationSettings
from ttgraph.settings.documents import DocumentSettings as DocumentSettings
from ttgraph.settings.llm import LlmSettings as LlmSettings
from ttgraph.settings.memory import DEFAULT_EMBEDDER as DEFAULT_EMBEDDER
from ttgraph.settings.memory import Layer as Layer
from ttgraph.settings.memory import MemorySettings as MemorySettings
from ttgraph.settings.memory import Scene as Scene
from ttgraph.settings.prose import ProseSettings as ProseSettings
from ttgraph.settings.root import FILE_NAME as FILE_NAME
from ttgraph.settings.root import FORMAT_VERSION as FORMAT_VERSION
from ttgraph.settings.root import Settings
from ttgraph.settings.source import SourceSettings as SourceSettings
from ttgraph.settings.sql import SqlSettings as SqlSettings
from ttgraph.settings.tools import Gateway as Gateway
from ttgraph.settings.tools import McpServer as McpServer
from ttgraph.settings.tools import ToolSettings as ToolSettings

__all__ = ["Settings"]
