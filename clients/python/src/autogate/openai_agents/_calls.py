"""Follows each call from the SDK's question whether it needs approval to its result."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from agents import AgentsException, RunContextWrapper, ToolApprovalItem, UserError

from autogate._conversation import Conversation, Step
from autogate._data import Call, Decision

Context = RunContextWrapper[Any]

# Agents and tools are shared between conversations, so a tool finds its own through the run's context.
current: ContextVar["Calls"] = ContextVar("autogate_calls")
_delegation: ContextVar[str | None] = ContextVar("autogate_delegation", default=None)


class Aborted(AgentsException):
    """The gate ended the run."""


@dataclass(frozen=True)
class Proposal:
    """A call as the SDK has it. `default` is the gate's name for it, unless the application maps the tool."""

    id: str
    name: str
    arguments: Mapping[str, Any]
    default: Call | None = None


def approval_of(context: Context, item: ToolApprovalItem) -> bool | None:
    """The person's answer so far. The SDK files it under the agent, the tool and the arguments."""
    return context.get_approval_status(
        item.name or "",
        item.call_id or "",
        tool_namespace=item.tool_namespace,
        tool_lookup_key=item.tool_lookup_key,
        current_invocation=item,
    )


class Calls:
    """The calls of one conversation that have not ended."""

    def __init__(self, conversation: Conversation, ungated: frozenset[str]) -> None:
        self.conversation = conversation
        self.ungated = ungated
        self.questions: dict[str, Decision] = {}
        self.failed: set[str] = set()
        self._waiting: dict[str, Step] = {}
        self._interruptions: list[ToolApprovalItem] = []
        self._decided: dict[str, tuple[Step, Decision]] = {}

    @staticmethod
    def of_this_run() -> "Calls":
        if calls := current.get(None):
            return calls
        raise UserError("This tool is behind autogate, so run its agent through a GatedRunner.")

    def begin_run(self, interruptions: list[ToolApprovalItem]) -> None:
        """A run that takes up no interruptions leaves the waiting calls behind for good."""
        self._decided.clear()
        self._interruptions = interruptions
        if not interruptions:
            for id in list(self._waiting):
                self._reject(id)

    async def needs_approval(self, context: Context, proposal: Proposal, *, by_own_rule: bool) -> bool:
        step = self._step(context, proposal)
        decision = await self.conversation.adecide(step)
        if (decision.needs_person and self.conversation.can_ask) or (decision.allowed and by_own_rule):
            self._waiting[step.id], self.questions[step.id] = step, decision
            return True
        self._decided[step.id] = step, decision
        return False

    async def admit(self, context: Context, proposal: Proposal, *, approved: bool | None) -> Step | str:
        """Returns the step to run, or what to tell the agent in its place.

        The SDK skips `needs_approval` for a call that has an approval, so this is where the gate is enforced.
        """
        self._waiting.pop(proposal.id, None)
        self.questions.pop(proposal.id, None)
        step = self._step(context, proposal)
        decided, decision = self._decided.pop(step.id, (None, None))
        if decision is None or decided != step:
            decision = await self.conversation.adecide(step)
        if decision.allowed or (decision.needs_person and approved):
            step.approved = bool(approved)
            return step
        refusal = self.conversation.refuse(step, decision)
        if decision.abort:
            raise Aborted(refusal)
        return refusal

    @contextmanager
    def running(self, step: Step) -> Iterator[None]:
        """Notes a call that raises. An agent that runs within the call is a subagent."""
        token = _delegation.set(step.id)
        try:
            yield
        except BaseException as error:
            self.conversation.end(step, "error" if isinstance(error, Exception) else "interrupted")
            raise
        finally:
            _delegation.reset(token)

    def waits_within(self, delegation: Step) -> bool:
        """Whether a subagent has only paused, to have one of its calls approved."""
        return any(step.agent == delegation.id for step in self._waiting.values())

    async def finish(self, step: Step, output: str, *, failed: bool = False) -> str:
        """Notes a call's result, and returns a warning for the agent or ""."""
        warning = await self.conversation.ascreen(step, output)
        self.conversation.end(step, "error" if failed or step.id in self.failed else "ok", output)
        self.failed.discard(step.id)
        return warning

    def _step(self, context: Context, proposal: Proposal) -> Step:
        # No callback tells of a rejection, so look for any before the next decision.
        for item in self._interruptions:
            if item.call_id in self._waiting and approval_of(context, item) is False:
                self._reject(item.call_id)
        return self.conversation.step(
            proposal.id, proposal.name, proposal.arguments, _delegation.get(), proposal.default
        )

    def _reject(self, id: str) -> None:
        del self.questions[id]
        self.conversation.end(self._waiting.pop(id), "rejected")
