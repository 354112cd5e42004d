"""The gate as LangChain middleware."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict
from typing import Annotated, Any, NotRequired, Unpack
from uuid import uuid4

from langchain.agents.middleware import AgentMiddleware, AgentState, ToolCallRequest
from langchain.agents.middleware.human_in_the_loop import HITLRequest
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage
from langgraph.config import get_config
from langgraph.func import task
from langgraph.types import Command, interrupt

from autogate._client import AsyncClient, Client
from autogate._conversation import Conversation, Options, Step, text_of, words_of
from autogate._data import Decision, Message

__all__ = ["GateMiddleware"]

Result = ToolMessage | Command[Any]

# The call that is running, and its conversation. An agent that starts within it is a subagent.
_caller: ContextVar[tuple[Conversation, Step] | None] = ContextVar("autogate_caller", default=None)


class GateState(AgentState[Any]):
    autogate_session: NotRequired[Annotated[str, PrivateStateAttr]]
    # The gate's own copy of each message, by id, outlasts trimming and summaries.
    autogate_past: NotRequired[Annotated[dict[str, list[Message]], PrivateStateAttr]]


def _unmarked(message: HumanMessage) -> bool:
    """Summaries carry `lc_source`, and one agent's message to another carries a `name`."""
    return not message.name and "lc_source" not in message.additional_kwargs


class GateMiddleware(AgentMiddleware[GateState, Any]):
    """Passes every tool call through the gate. List it last, so that it sees calls as they will run.

    An ask is an interrupt in the format of HumanInTheLoopMiddleware, so it needs a checkpointer.
    `is_person` tells which human messages the person wrote.
    """

    state_schema = GateState

    def __init__(
        self,
        gate: Client | AsyncClient,
        *,
        is_person: Callable[[HumanMessage], bool] = _unmarked,
        **options: Unpack[Options],
    ) -> None:
        self._gate, self._is_person, self._options = gate, is_person, options
        self._translator = Conversation(gate, options, ())

    def before_agent(self, state: GateState, runtime: object) -> dict[str, Any]:
        return {"autogate_session": state.get("autogate_session") or str(uuid4()), "autogate_past": self._past(state)}

    def before_model(self, state: GateState, runtime: object) -> dict[str, Any]:
        return {"autogate_past": self._past(state)}

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]) -> Result:
        conversation, step = self._open(request)

        # A resumed node runs again from its start. As a task the ask is remembered, so no answer goes unread.
        @task
        def autogate() -> dict[str, Any]:
            return asdict(conversation.decide(step))

        decision = Decision(**autogate().result()) if conversation.can_ask else conversation.decide(step)
        if decision.needs_person and conversation.can_ask:
            if (rejection := _ask(request, step, decision)) is not None:
                return _stopped(request, conversation, step, rejection)
            decision = conversation.decide(step)  # the rules may have changed during the wait
        if not (decision.allowed or (decision.needs_person and step.approved)):
            return _stopped(request, conversation, step, decision)
        with _running(conversation, step) as nested:
            result = handler(request)
        if reply := _reply(result, step):
            _finish(reply, conversation, step, nested(), conversation.screen(step, text_of(reply.content)))
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        conversation, step = self._open(request)

        @task
        async def autogate() -> dict[str, Any]:
            return asdict(await conversation.adecide(step))

        decision = Decision(**await autogate()) if conversation.can_ask else await conversation.adecide(step)
        if decision.needs_person and conversation.can_ask:
            if (rejection := _ask(request, step, decision)) is not None:
                return _stopped(request, conversation, step, rejection)
            decision = await conversation.adecide(step)
        if not (decision.allowed or (decision.needs_person and step.approved)):
            return _stopped(request, conversation, step, decision)
        with _running(conversation, step) as nested:
            result = await handler(request)
        if reply := _reply(result, step):
            _finish(reply, conversation, step, nested(), await conversation.ascreen(step, text_of(reply.content)))
        return result

    def _open(self, request: ToolCallRequest) -> tuple[Conversation, Step]:
        config = request.runtime.config.get("configurable", {})
        conversation = Conversation(
            self._gate,
            self._options,
            (),
            host="langchain",
            session=str(config.get("thread_id") or request.state["autogate_session"]),
            cannot_ask=config.get("__pregel_checkpointer") is None,
        )
        agent = None
        if caller := _caller.get():
            root, delegation = caller
            conversation.messages, conversation.context["session"] = root.messages, root.context["session"]
            agent = delegation.id
        else:
            conversation.messages = [message for group in self._past(request.state).values() for message in group]
        call = request.tool_call
        return conversation, conversation.step(call["id"] or str(uuid4()), call["name"], call["args"], agent)

    def _past(self, state: GateState) -> dict[str, list[Message]]:
        past = dict(state.get("autogate_past", {}))
        if _caller.get():
            return past
        calls: dict[str | None, ToolCall] = {}
        for message in state["messages"]:
            if isinstance(message, AIMessage):
                calls |= {call["id"]: call for call in message.tool_calls}
            # The person can edit a message, which keeps its id.
            key = f"{message.id} {message.text}" if isinstance(message, HumanMessage) else str(message.id)
            if key not in past:
                past[key] = self._translate(message, calls)
        return past

    def _translate(self, message: BaseMessage, calls: dict[str | None, ToolCall]) -> list[Message]:
        match message:
            case ToolMessage(response_metadata={"autogate": list(noted)}):
                return noted
            case ToolMessage(tool_call_id=id) if id in calls:
                step = self._translator.step(id, calls[id]["name"], calls[id]["args"])
                return [step.message("ok" if message.status == "success" else "error", text_of(message.content))]
            case HumanMessage() if self._is_person(message) and not _within_a_tool():
                return [Message(role="user", text=words_of(message.content))]
            case AIMessage():
                return [Message(role="assistant", text=str(message.text))] if message.text else []
            case _:
                return [Message(role="system", text=str(message.text))]


def _within_a_tool() -> bool:
    """Tells a subagent whose parent has no gate."""
    *parents, _ = get_config().get("configurable", {}).get("checkpoint_ns", "").split("|")
    return any(parent.startswith("tools:") for parent in parents)


def _ask(request: ToolCallRequest, step: Step, decision: Decision) -> Decision | None:
    """Pauses for the person. Anything but a plain approval comes back as a denial."""
    name, arguments = request.tool_call["name"], request.tool_call["args"]
    question = HITLRequest(
        action_requests=[{"name": name, "args": arguments, "description": decision.message}],
        review_configs=[{"action_name": name, "allowed_decisions": ["approve", "reject"]}],
    )
    match interrupt(question):
        case {"decisions": [{"type": "approve"}]}:
            step.approved = True
            return None
        case {"decisions": [{"message": str(why)}]}:
            pass
        case _:
            why = ""
    return Decision("deny", reason="The person rejected this call.", hint=why, outcome="rejected")


@contextmanager
def _running(conversation: Conversation, step: Step) -> Iterator[Callable[[], list[Message]]]:
    """Yields a function that returns the calls that subagents made meanwhile."""
    start, token = len(conversation.messages), _caller.set((conversation, step))
    try:
        yield lambda: conversation.messages[start:]
    finally:
        _caller.reset(token)


def _reply(result: Result, step: Step) -> ToolMessage | None:
    match result:
        case ToolMessage():
            return result
        case Command(update={"messages": [*messages]}):
            return next((m for m in messages if isinstance(m, ToolMessage) and m.tool_call_id == step.id), None)
        case _:
            return None


def _stopped(request: ToolCallRequest, conversation: Conversation, step: Step, decision: Decision) -> ToolMessage:
    text = conversation.refuse(step, decision)
    return ToolMessage(
        text,
        name=request.tool_call["name"],
        tool_call_id=step.id,
        status="error",
        response_metadata={"autogate": [step.message(decision.outcome, text)]},
    )


def _finish(reply: ToolMessage, conversation: Conversation, step: Step, nested: list[Message], warning: str) -> None:
    ended = step.message("ok" if reply.status == "success" else "error", text_of(reply.content))
    conversation.messages.append(ended)
    reply.response_metadata["autogate"] = [*nested, ended]
    if warning and isinstance(reply.content, str):
        reply.content = f"{reply.content}\n\n{warning}"
    elif warning:
        reply.content = [*reply.content, {"type": "text", "text": warning}]
