"""A client of the autogate server. Run a tool call only if its decision is `allowed`."""

from autogate._client import AsyncClient, Client
from autogate._data import Call, Decision, Message, Outcome, Screening
from autogate._tools import ToolMap, rename
from autogate._wire import GateError

__all__ = [
    "AsyncClient",
    "Call",
    "Client",
    "Decision",
    "GateError",
    "Message",
    "Outcome",
    "Screening",
    "ToolMap",
    "rename",
]
