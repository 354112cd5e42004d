"""Puts each kind of tool behind the gate, in place."""

import copy
import inspect
import json
import shlex
from collections.abc import Awaitable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from agents import (
    Agent,
    ApplyPatchEditor,
    ApplyPatchOperation,
    ApplyPatchResult,
    ApplyPatchTool,
    FunctionTool,
    ItemHelpers,
    ShellActionRequest,
    ShellCommandOutput,
    ShellCommandRequest,
    ShellExecutor,
    ShellResult,
    ShellTool,
    ToolApprovalItem,
    ToolOutputText,
    UserError,
)
from agents.tool import (
    get_function_tool_origin,
    resolve_function_tool_failure_error_function,
    set_function_tool_failure_error_function,
)
from agents.tool_context import ToolContext
from agents.util._approvals import evaluate_function_tool_approval, evaluate_needs_approval_setting

from autogate._conversation import text_of
from autogate._data import Call
from autogate.openai_agents._calls import Calls, Context, Proposal, approval_of

T = TypeVar("T")


async def _settled(value: Awaitable[T] | T) -> T:
    return await value if inspect.isawaitable(value) else value


def _approval(context: ToolContext[Any]) -> bool | None:
    if not isinstance(context.agent, Agent) or context.tool_call is None:
        return None
    return approval_of(
        context, ToolApprovalItem(context.agent, context.tool_call, tool_namespace=context.tool_namespace)
    )


def guard_function(tool: FunctionTool) -> None:
    original, invoke, origin = copy.copy(tool), tool.on_invoke_tool, get_function_tool_origin(tool)
    is_agent = origin is not None and origin.type == "agent_as_tool"

    def proposal(id: str, arguments: Mapping[str, Any]) -> Proposal:
        default = None
        if is_agent:
            default = Call("Agent", {"subagent_type": tool.name, "prompt": text_of(arguments)})
        elif origin and origin.mcp_server_name and not tool.name.startswith("mcp__"):
            default = Call(f"mcp__{origin.mcp_server_name}__{tool.name}", arguments)
        return Proposal(id, tool.name, arguments, default)

    async def needs_approval(context: Context, arguments: dict[str, Any], id: str) -> bool:
        own = await evaluate_function_tool_approval(original, context, json.dumps(arguments), id)
        calls = Calls.of_this_run()
        return await calls.needs_approval(context, proposal(id, arguments), by_own_rule=own.outcome != "invoke")

    async def on_invoke_tool(context: ToolContext[Any], arguments: str) -> Any:
        calls = Calls.of_this_run()
        try:
            parsed = {**json.loads(arguments or "{}")}
        except (TypeError, ValueError):
            return "autogate: the arguments are not a JSON object."
        step = await calls.admit(context, proposal(context.tool_call_id, parsed), approved=_approval(context))
        if isinstance(step, str):
            return step
        with calls.running(step):
            result = await invoke(context, arguments)
        if is_agent and calls.waits_within(step):
            return result  # the SDK invokes the tool again once the person has answered
        shown = ItemHelpers._convert_tool_output(result)
        warning = await calls.finish(step, text_of(shown if isinstance(shown, list) else result))
        if not warning or tool.output_json_schema:
            return result
        if isinstance(shown, str):
            return f"{shown}\n\n{warning}"
        return [*(result if isinstance(result, list | tuple) else [result]), ToolOutputText(text=warning)]

    # The SDK turns a tool's exception into an ordinary result, through this function.
    if (describe := resolve_function_tool_failure_error_function(tool)) and not tool.output_json_schema:

        async def on_failure(context: Context, error: Exception) -> str:
            if isinstance(context, ToolContext):
                Calls.of_this_run().failed.add(context.tool_call_id)
            return await _settled(describe(context, error))

        set_function_tool_failure_error_function(tool, on_failure)
    tool.needs_approval, tool.on_invoke_tool = needs_approval, on_invoke_tool


def guard_shell(tool: ShellTool, execute: ShellExecutor) -> None:
    own_rule = tool.needs_approval

    def proposal(id: str, action: ShellActionRequest) -> Proposal:
        commands = action.commands
        if len(commands) > 1:  # quoted, so that an open quote in one command cannot hide the next
            commands = [shlex.join(["bash", "-c", command]) for command in commands]
        return Proposal(id, tool.name, {"commands": action.commands}, Call("Bash", {"command": "\n".join(commands)}))

    async def needs_approval(context: Context, action: ShellActionRequest, id: str) -> bool:
        own = await evaluate_needs_approval_setting(own_rule, context, action, id)
        return await Calls.of_this_run().needs_approval(context, proposal(id, action), by_own_rule=own)

    async def executor(request: ShellCommandRequest) -> str | ShellResult:
        calls = Calls.of_this_run()
        context, id = request.ctx_wrapper, request.data.call_id
        approved = context.get_approval_status(tool.name, id)
        step = await calls.admit(context, proposal(id, request.data.action), approved=approved)
        if isinstance(step, str):
            return step
        with calls.running(step):
            result: str | ShellResult = await _settled(execute(request))
        if isinstance(result, str):
            warning = await calls.finish(step, result)
            return f"{result}\n\n{warning}" if warning else result
        failed = any(part.exit_code or part.status == "timeout" for part in result.output)
        output = text_of([[part.stdout, part.stderr] for part in result.output])
        warning = await calls.finish(step, output, failed=failed)
        return replace(result, output=[*result.output, ShellCommandOutput(stderr=warning)]) if warning else result

    tool.needs_approval, tool.executor = needs_approval, executor


def guard_patches(tool: ApplyPatchTool) -> None:
    own_rule = tool.needs_approval

    async def needs_approval(context: Context, operation: ApplyPatchOperation, id: str) -> bool:
        own = await evaluate_needs_approval_setting(own_rule, context, operation, id)
        return await Calls.of_this_run().needs_approval(context, _patch(id, tool.name, operation), by_own_rule=own)

    tool.needs_approval, tool.editor = needs_approval, _GatedEditor(tool.name, tool.editor)


def _patch(id: str, name: str, operation: ApplyPatchOperation) -> Proposal:
    if any("\n" in path or path != path.strip() for path in (operation.path, operation.move_to or "")):
        raise UserError("autogate: a patch cannot name a path with a line break, or with space around it.")
    verb = {"create_file": "Add", "update_file": "Update", "delete_file": "Delete"}[operation.type]
    move = operation.move_to and f"*** Move to: {operation.move_to}"
    lines = ["*** Begin Patch", f"*** {verb} File: {operation.path}", move, operation.diff, "*** End Patch"]
    arguments = {"patch": "\n".join(line.removesuffix("\n") for line in lines if line)}
    return Proposal(id, name, arguments, Call("Patch", arguments))


class _GatedEditor:
    def __init__(self, name: str, editor: ApplyPatchEditor) -> None:
        self._name, self._editor = name, editor

    async def _apply(self, operation: ApplyPatchOperation) -> ApplyPatchResult | str | None:
        calls = Calls.of_this_run()
        context, id = operation.ctx_wrapper, operation.call_id
        if context is None or id is None:
            raise UserError("autogate: this patch belongs to no call.")
        approved = context.get_approval_status(self._name, id)
        step = await calls.admit(context, _patch(id, self._name, operation), approved=approved)
        if isinstance(step, str):
            return ApplyPatchResult(status="failed", output=step)
        with calls.running(step):
            result: ApplyPatchResult | str | None = await _settled(getattr(self._editor, operation.type)(operation))
        await calls.finish(step, "", failed=isinstance(result, ApplyPatchResult) and result.status == "failed")
        return result

    create_file = update_file = delete_file = _apply
