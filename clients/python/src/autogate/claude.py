"""The gate for the Claude Agent SDK."""

from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, Unpack

from claude_agent_sdk import (
    CanUseTool,
    ClaudeAgentOptions,
    ClaudeSDKClient,
    HookMatcher,
    PermissionResult,
    PermissionResultAllow,
    ToolPermissionContext,
)
from claude_agent_sdk.types import HookEvent, SyncHookJSONOutput

from autogate._client import AsyncClient, Client
from autogate._conversation import Conversation, Options, Step, text_of, words_of
from autogate._data import Message

__all__ = ["GatedClient"]

Prompt = str | AsyncIterable[dict[str, Any]]
Event = Mapping[str, Any]

# Claude Code must wait longer than the client does, so that the client's denial arrives.
HOOK_MARGIN = 10.0


class GatedClient(ClaudeSDKClient):
    """A ClaudeSDKClient whose every tool call, a subagent's too, passes the gate.

    What goes to `query` or `connect` counts as the person's words. An ask goes to `options.can_use_tool`.
    To resume a session, give the earlier client's `messages` as `history`.
    """

    def __init__(
        self,
        gate: Client | AsyncClient,
        options: ClaudeAgentOptions | None = None,
        *,
        history: Iterable[Message] = (),
        **settings: Unpack[Options],
    ) -> None:
        options = options or ClaudeAgentOptions()
        if "cwd" in settings:
            options = replace(options, cwd=str(settings["cwd"]))
        has_prompt = bool(options.can_use_tool or options.permission_prompt_tool_name)
        self._conversation = Conversation(
            gate, settings, history, host="claude-agent-sdk", model=options.model, cannot_ask=not has_prompt
        )
        self._steps: dict[str, Step] = {}
        self._sent: list[str] = []

        handlers: dict[HookEvent, Callable[[Event], Awaitable[SyncHookJSONOutput]]] = {
            "PreToolUse": self._before_call,
            "PostToolUse": self._after_call,
            "PostToolUseFailure": self._after_call,
            "UserPromptSubmit": self._on_prompt,
            "Stop": self._on_stop,
        }
        hooks = dict(options.hooks or {})
        for name, handler in handlers.items():
            matcher = _matcher(handler, gate.timeout + HOOK_MARGIN, "block" if name == "PreToolUse" else None)
            hooks[name] = [*hooks.get(name, []), matcher]
        ask = options.can_use_tool and self._noting_answers(options.can_use_tool)
        super().__init__(replace(options, hooks=hooks, can_use_tool=ask))

    @property
    def messages(self) -> list[Message]:
        """The conversation as the gate knows it. It is plain JSON."""
        return list(self._conversation.messages)

    async def connect(self, prompt: Prompt | None = None) -> None:
        await super().connect(None if prompt is None else self._heard(prompt))

    async def query(self, prompt: Prompt, *args: Any, **kwargs: Any) -> None:
        await super().query(self._heard(prompt), *args, **kwargs)

    def _heard(self, prompt: Prompt) -> Prompt:
        if not isinstance(prompt, str):
            return self._heard_stream(prompt)
        self._sent.append(prompt)
        self._conversation.messages.append(Message(role="user", text=prompt))
        return prompt

    async def _heard_stream(self, stream: AsyncIterable[dict[str, Any]]) -> AsyncIterator[dict[str, Any]]:
        async for item in stream:
            origin = (item.get("origin") or {}).get("kind", "human")
            relayed = item.get("parent_tool_use_id") or item.get("isSynthetic") or origin != "human"
            if item.get("type") == "user" and not relayed:
                self._heard(words_of(item["message"]["content"]))
            yield item

    async def _on_prompt(self, event: Event) -> SyncHookJSONOutput:
        # This event also fires for task notifications and for prompts that the model scheduled.
        sent = [text for text in self._sent if text.strip() == event["prompt"].strip()]
        if sent:
            self._sent.remove(sent[0])
        else:
            self._conversation.messages.append(Message(role="system", text=event["prompt"]))
        return {}

    async def _on_stop(self, event: Event) -> SyncHookJSONOutput:
        if text := event.get("last_assistant_message"):
            self._conversation.messages.append(Message(role="assistant", text=text))
        return {}

    def _step(self, event: Event) -> Step:
        context = self._conversation.context
        context["project"] = context.get("project") or event["cwd"]  # the agent's cd moves only the cwd
        context.update({"session": event["session_id"], "cwd": event["cwd"], "mode": event.get("permission_mode")})
        step = self._conversation.step(
            event["tool_use_id"], event["tool_name"], event["tool_input"], event.get("agent_id")
        )
        step.call = replace(step.call, cwd=step.call.cwd or event["cwd"])
        return step

    async def _before_call(self, event: Event) -> SyncHookJSONOutput:
        step = self._step(event)
        decision = await self._conversation.adecide(step)
        if decision.allowed or (decision.needs_person and self._conversation.can_ask):
            self._steps[step.id] = step
            if decision.decision == "defer":
                return {}
            return _permission("allow" if decision.allowed else "ask", decision.message)
        reply = _permission("deny", self._conversation.refuse(step, decision))
        if decision.abort:
            reply.update({"continue_": False, "stopReason": decision.message})
        return reply

    async def _after_call(self, event: Event) -> SyncHookJSONOutput:
        step = self._step(event)  # its input is what really ran
        step.approved = self._steps.pop(step.id, step).approved
        failed = event["hook_event_name"] == "PostToolUseFailure"
        output = _output(event["error"] if failed else event["tool_response"])
        warning = await self._conversation.ascreen(step, output)
        self._conversation.end(
            step, "interrupted" if event.get("is_interrupt") else "error" if failed else "ok", output
        )
        if not warning:
            return {}
        if failed:
            return {"hookSpecificOutput": {"hookEventName": "PostToolUseFailure", "additionalContext": warning}}
        return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": warning}}

    def _noting_answers(self, ask: CanUseTool) -> CanUseTool:
        async def can_use_tool(
            name: str, arguments: dict[str, Any], context: ToolPermissionContext
        ) -> PermissionResult:
            asked = [question["question"] for question in arguments["questions"]] if name == "AskUserQuestion" else []
            prefilled = dict(arguments.get("answers") or {}) if asked else {}
            result = await ask(name, arguments, context)
            step = self._steps.get(context.tool_use_id or "")
            if not isinstance(result, PermissionResultAllow):
                if step:
                    self._conversation.end(self._steps.pop(step.id), "rejected", result.message)
                return result
            if step:
                step.approved = True
            for question in asked:
                answer = ((result.updated_input or {}).get("answers") or {}).get(question)
                if answer and answer != prefilled.get(question):  # the model can fill in answers too
                    self._conversation.messages.append(Message(role="user", text=text_of(answer), question=question))
            return result

        return can_use_tool


def _matcher(
    handler: Callable[[Event], Awaitable[SyncHookJSONOutput]], timeout: float, on_failure: Literal["block"] | None
) -> HookMatcher:
    async def hook(event: Event, *_: object) -> SyncHookJSONOutput:
        return await handler(event)

    return HookMatcher(hooks=[hook], timeout=timeout, on_failure=on_failure)


def _permission(answer: Literal["allow", "ask", "deny"], reason: str) -> SyncHookJSONOutput:
    return {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": answer,
            "permissionDecisionReason": reason,
        }
    }


def _output(response: object) -> str:
    match response:
        case {"stdout": stdout, "stderr": stderr}:
            return text_of([stdout, stderr])
        case _:
            return text_of(response)
