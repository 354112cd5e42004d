"""Runs agents with every tool that they can reach behind the gate."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, Unpack
from uuid import uuid4

from agents import (
    Agent,
    ApplyPatchTool,
    FunctionTool,
    Handoff,
    Runner,
    RunResult,
    RunResultStreaming,
    RunState,
    ShellTool,
    Tool,
    ToolApprovalItem,
    TResponseInputItem,
    UserError,
)

from autogate._client import AsyncClient, Client
from autogate._conversation import Conversation, Options, words_of
from autogate._data import Decision, Message
from autogate.openai_agents._calls import Calls, Context, current
from autogate.openai_agents._tools import guard_function, guard_patches, guard_shell

Input = str | list[TResponseInputItem] | RunState[Any]
Result = TypeVar("Result", RunResult, RunResultStreaming)


class GatedRunner:
    """Stands in for Runner during one conversation. The input of each run counts as the person's words.

    An ask is one of the result's `interruptions`. Agents are changed in place, and from then on their tools run
    only through a GatedRunner. A tool that cannot be gated is an error, unless `ungated` has its name.
    To go on with a conversation in another process, give its `session` and its `messages` as `history`.
    """

    def __init__(
        self,
        gate: Client | AsyncClient,
        *,
        session: str | None = None,
        history: Iterable[Message] = (),
        ungated: Collection[str] = (),
        **options: Unpack[Options],
    ) -> None:
        self.session = session or str(uuid4())
        self._conversation = Conversation(gate, options, history, host="openai-agents", session=self.session)
        self._calls = Calls(self._conversation, frozenset(ungated))
        self._last: RunResult | RunResultStreaming | None = None

    @property
    def messages(self) -> list[Message]:
        """The conversation as the gate knows it. It is plain JSON."""
        self._note_reply()
        return list(self._conversation.messages)

    def question(self, interruption: ToolApprovalItem) -> Decision | None:
        """The decision behind an interruption, whose `message` is for the person."""
        return self._calls.questions.get(interruption.call_id or "")

    async def run(self, agent: Agent[Any], input: Input, **options: Any) -> RunResult:
        with self._gated(agent, input):
            result = await Runner.run(agent, input, **options)
        return self._keep(result)

    def run_sync(self, agent: Agent[Any], input: Input, **options: Any) -> RunResult:
        with self._gated(agent, input):
            result = Runner.run_sync(agent, input, **options)
        return self._keep(result)

    def run_streamed(self, agent: Agent[Any], input: Input, **options: Any) -> RunResultStreaming:
        with self._gated(agent, input):
            result = Runner.run_streamed(agent, input, **options)
        return self._keep(result)

    @contextmanager
    def _gated(self, agent: Agent[Any], input: Input) -> Iterator[None]:
        if calls := current.get(None):
            # Within a tool, the input is another agent's words, and the conversation is the caller's.
            _guard_agent(agent, calls.ungated, set())
            yield
            return
        _guard_agent(agent, self._calls.ungated, set())
        self._note_reply()
        self._calls.begin_run(input.get_interruptions() if isinstance(input, RunState) else [])
        if not isinstance(input, RunState):
            self._hear([{"role": "user", "content": input}] if isinstance(input, str) else input)
        token = current.set(self._calls)
        try:
            yield
        finally:
            current.reset(token)

    def _keep(self, result: Result) -> Result:
        """The reply may be a proposal that the person answers next. A subagent's is not."""
        if current.get(None) is None:
            self._last = result
        return result

    def _note_reply(self) -> None:
        if self._last and self._last.final_output is not None:
            self._conversation.messages.append(Message(role="assistant", text=str(self._last.final_output)))
            self._last = None

    def _hear(self, items: list[Any]) -> None:
        """Takes in the user messages that are new: those after the last thing that the model wrote."""
        start = len(items)
        while start and items[start - 1].get("role") in ("user", "system", "developer"):
            start -= 1
        if not self._conversation.messages and any(item.get("role") == "user" for item in items[:start]):
            raise UserError("The input has earlier turns that autogate has not seen. Give the GatedRunner its history.")
        for item in items[start:]:
            text = words_of(item["content"])
            self._conversation.messages.append(Message(role="user" if item["role"] == "user" else "system", text=text))


def _is_new(item: object) -> bool:
    """Marks an object as guarded. A copy of a tool keeps both its guard and the mark; a clone of an agent, neither."""
    was_guarded = vars(item).get("_autogate", False)
    vars(item)["_autogate"] = True
    return not was_guarded


def _guard_agent(agent: Agent[Any], ungated: Collection[str], seen: set[int]) -> None:
    if id(agent) in seen:
        return
    seen.add(id(agent))
    for tool in agent.tools:
        _guard_tool(tool, ungated)
        if subagent := getattr(tool, "_agent_instance", None):
            _guard_agent(subagent, ungated, seen)
    for handoff in agent.handoffs:
        if isinstance(handoff, Agent):
            _guard_agent(handoff, ungated, seen)
            continue
        if _is_new(handoff):
            _guard_handoff(handoff)
        # A run that is resumed in another process may start past the handoff.
        if handoff._agent_ref and isinstance(target := handoff._agent_ref(), Agent):
            _guard_agent(target, ungated, seen)
    if agent.mcp_servers and _is_new(agent):
        _guard_mcp_tools(agent)


def _guard_tool(tool: Tool, ungated: Collection[str]) -> None:
    match tool:
        case FunctionTool():
            if _is_new(tool):
                guard_function(tool)
        case ShellTool(executor=executor) if executor:
            if _is_new(tool):
                guard_shell(tool, executor)
        case ApplyPatchTool():
            if _is_new(tool):
                guard_patches(tool)
        case _ if tool.name not in ungated:
            raise UserError(f"autogate cannot gate {type(tool).__name__}. To run it anyway: ungated=[{tool.name!r}]")


def _guard_handoff(handoff: Handoff[Any, Any]) -> None:
    choose = handoff.on_invoke_handoff

    async def on_invoke_handoff(context: Context, arguments: str) -> Agent[Any]:
        agent: Agent[Any] = await choose(context, arguments)
        if calls := current.get(None):
            _guard_agent(agent, calls.ungated, set())
        return agent

    handoff.on_invoke_handoff = on_invoke_handoff


def _guard_mcp_tools(agent: Agent[Any]) -> None:
    fetch = agent.get_mcp_tools

    async def get_mcp_tools(run_context: Context) -> list[Tool]:
        tools = await fetch(run_context)
        for tool in tools:
            _guard_tool(tool, ())
        return tools

    vars(agent)["get_mcp_tools"] = get_mcp_tools
