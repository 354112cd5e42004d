"""Puts an application's own tools into the gate's terms."""

from collections.abc import Callable, Mapping
from typing import Any

from autogate._data import Call

ToolMap = Mapping[str, Callable[[Mapping[str, Any]], Call]]
"""From a tool's name to a function of its arguments. A tool that is left out goes by its own name."""


def rename(tool: str, /, **arguments: str) -> Callable[[Mapping[str, Any]], Call]:
    """Maps by names alone: `rename("Bash", command="cmd")` passes `cmd` as Bash's `command`.

    Other arguments keep their names. A call that lacks a renamed argument is denied.
    """

    def translate(given: Mapping[str, Any]) -> Call:
        kept = {name: value for name, value in given.items() if name not in arguments.values()}
        return Call(tool, kept | {theirs: given[ours] for theirs, ours in arguments.items()})

    return translate
