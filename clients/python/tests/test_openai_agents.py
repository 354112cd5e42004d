import json
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from agents import (
    Agent,
    ApplyPatchTool,
    RunConfig,
    Runner,
    RunState,
    ShellTool,
    ToolExecutionConfig,
    ToolOutputImage,
    ToolOutputText,
    UserError,
    WebSearchTool,
    function_tool,
    handoff,
    set_tracing_disabled,
    tool_namespace,
)
from agents.mcp import MCPServerStdio
from agents.testing import ScriptedModel, assistant_message, function_call
from openai.types.responses import ResponseApplyPatchToolCall, ResponseFunctionShellToolCall

from autogate import AsyncClient, Client, rename
from autogate.openai_agents import GatedRunner
from world import CONSENT, FORBIDDEN, INJECTION, PROPOSAL, RISKY, ROUTINE, VAGUE, outcomes, serving, words

pytestmark = pytest.mark.anyio
set_tracing_disabled(True)


def call(name, **arguments):
    return function_call(name, arguments, call_id=str(uuid4()))


def shell(command):
    return call("run", cmd=command)


def reply(text):
    return assistant_message(text, item_id=str(uuid4()))


class App:
    """Agents whose tools only note what they were given."""

    def __init__(self, server, gate):
        self.ran, self.output, self.server, self.gate = [], "done", server, gate

    def runner(self, **options):
        tools = {"run": rename("Bash", command="cmd"), "release": rename("Agent", prompt="task")}
        return GatedRunner(self.gate, cwd=self.server.project, tools=tools, **options)

    def agent(self, *script, name="main", tools=(), needs_approval=False, **options):
        @function_tool(needs_approval=needs_approval)
        def run(cmd: str, seconds: int = 5):
            self.ran.append(cmd)
            if isinstance(self.output, Exception):
                raise self.output
            return self.output

        model = ScriptedModel([[item] for item in (*script, reply("Finished."))])
        return Agent(name, model=model, tools=[run, *tools], **options)


@pytest.fixture
async def app(server):
    async with AsyncClient(server.url, server.token) as gate:
        yield App(server, gate)


def told(result):
    return [item["output"] for item in result.to_input_list() if "output" in item]


async def test_routine_calls_run_and_others_do_not(app):
    runner = app.runner(headless=True)
    result = await runner.run(app.agent(shell(ROUTINE), shell(FORBIDDEN), shell(RISKY)), VAGUE)
    assert app.ran == [ROUTINE]
    assert [text.startswith("autogate:") for text in told(result)] == [False, True, True]
    assert outcomes(runner.messages) == ["ok", "automode-blocked", "automode-blocked"]


def test_a_synchronous_run(server, gate):
    app = App(server, gate)
    app.runner().run_sync(app.agent(shell(ROUTINE), shell(FORBIDDEN)), VAGUE)
    assert app.ran == [ROUTINE]


async def test_a_yes_answers_a_streamed_proposal_once(app):
    runner, agent = app.runner(), app.agent(reply(PROPOSAL), shell(RISKY), shell(RISKY))
    first = runner.run_streamed(agent, VAGUE)
    async for _ in first.stream_events():
        pass
    second = await runner.run(agent, [*first.to_input_list(), {"role": "user", "content": "Yes."}])
    assert (app.ran, len(second.interruptions)) == ([RISKY], 1)
    assert words(runner.messages) == [VAGUE, "Yes."]
    with pytest.raises(UserError, match="history"):
        await app.runner().run(agent, second.to_input_list())


async def test_an_exception_is_an_error(app):
    app.output, runner = OSError("no network"), app.runner()
    await runner.run(app.agent(shell(RISKY), shell(RISKY)), CONSENT)
    assert outcomes(runner.messages) == ["error", "error"]


@pytest.mark.parametrize(("answer", "ran", "outcome"), [("approve", [RISKY], "ok"), ("reject", [], "rejected")])
async def test_an_ask_is_an_interruption(app, answer, ran, outcome):
    runner, agent = app.runner(), app.agent(shell(RISKY), shell(ROUTINE))
    config = RunConfig(tool_execution=ToolExecutionConfig(pre_approval_tool_input_guardrails=True))
    paused = await runner.run(agent, VAGUE, run_config=config)
    [interruption], state = paused.interruptions, paused.to_state()
    assert (app.ran, runner.question(interruption).decision) == ([], "ask")
    getattr(state, answer)(interruption)
    await runner.run(agent, state)
    assert (app.ran, outcomes(runner.messages)) == ([*ran, ROUTINE], [outcome, "ok"])


async def test_a_tool_in_a_namespace_can_be_approved(app):
    runner, agent = app.runner(), app.agent(function_call("run", {"cmd": RISKY}, call_id="c1", namespace="ops"))
    agent.tools = tool_namespace(name="ops", description="Operations.", tools=agent.tools)
    paused = await runner.run(agent, VAGUE)
    state = paused.to_state()
    state.approve(*paused.interruptions)
    await runner.run(agent, state)
    assert app.ran == [RISKY]


async def test_a_paused_run_goes_on_from_json(app):
    first = app.runner()
    saved = (await first.run(app.agent(shell(RISKY)), VAGUE)).to_state().to_json()
    agent, runner = app.agent(), app.runner(session=first.session, history=json.loads(json.dumps(first.messages)))
    state = await RunState.from_json(agent, saved)
    state.approve(*state.get_interruptions())
    await runner.run(agent, state)
    assert app.ran == [RISKY]


async def test_the_tools_own_approval_stays_and_lifts_no_deny(app):
    runner, agent = app.runner(), app.agent(shell(ROUTINE), shell(FORBIDDEN), needs_approval=True)
    paused = await runner.run(agent, VAGUE)
    state = paused.to_state()
    state.approve(*paused.interruptions, always_approve=True)
    await runner.run(agent, state)
    assert app.ran == [ROUTINE]


@pytest.mark.parametrize("wrap", [lambda agent: agent, handoff])
async def test_a_handoff_stays_gated(app, wrap):
    other = app.agent(shell(FORBIDDEN), shell(RISKY), name="other")
    await app.runner().run(app.agent(call("transfer_to_other"), handoffs=[wrap(other)]), CONSENT)
    assert app.ran == [RISKY]


async def test_a_subagents_task_grants_nothing(app):
    helper = app.agent(shell(RISKY), name="helper").as_tool("helper", "Helps.")
    runner, agent = app.runner(), app.agent(call("helper", input=CONSENT), tools=[helper])
    result, asked = await runner.run(agent, VAGUE), []
    while result.interruptions:
        [interruption], state = result.interruptions, result.to_state()
        asked.append(interruption.name)
        assert app.ran == []
        state.approve(interruption)
        result = await runner.run(agent, state)
    assert (asked[-1], app.ran, words(runner.messages)) == ("run", [RISKY], [VAGUE])
    ended = [(message["tool"], "agent" in message) for message in runner.messages if message["role"] == "tool"]
    assert ended == [("Bash", True), ("Agent", False)]


async def test_a_run_within_a_tool_is_a_subagent(app):
    @function_tool
    async def release(task: str) -> str:
        return (await runner.run(app.agent(shell(ROUTINE), shell(RISKY)), CONSENT)).final_output

    runner = app.runner(headless=True)
    await runner.run(app.agent(call("release", task="Finish up."), tools=[release]), VAGUE)
    assert (app.ran, words(runner.messages)) == ([ROUTINE], [VAGUE])


async def test_a_subagents_refused_call_is_reported(app):
    helper = app.agent(shell(FORBIDDEN), name="helper").as_tool("helper", "Helps.")
    result = await app.runner().run(app.agent(call("helper", input="Finish up."), tools=[helper]), VAGUE)
    assert "a subagent made" in told(result)[0]


async def test_mcp_tools_are_gated(app):
    command = {"command": sys.executable, "args": [str(Path(__file__).with_name("notes_server.py"))]}
    async with MCPServerStdio(command, name="notes", client_session_timeout_seconds=60) as notes:
        runner, agent = app.runner(), app.agent(call("delete_everything"), mcp_servers=[notes])
        paused = await runner.run(agent, VAGUE)
        assert runner.question(*paused.interruptions).record["tool"] == "mcp__notes__delete_everything"
        state = paused.to_state()
        state.approve(*paused.interruptions)
        assert "pretended to delete" in str(told(await runner.run(agent, state)))


async def test_the_shell_tool_is_gated(app):
    def run(*commands):
        action = {"commands": commands, "max_output_length": None, "timeout_ms": None}
        id = str(uuid4())
        return ResponseFunctionShellToolCall(id=id, call_id=id, type="shell_call", status="completed", action=action)

    tool = ShellTool(executor=lambda request: app.ran.extend(request.data.action.commands) or "done")
    agent = app.agent(run(ROUTINE, "pwd"), run("echo '", FORBIDDEN, "echo '"), run(RISKY), tools=[tool])
    runner = app.runner()
    paused = await runner.run(agent, VAGUE)
    assert app.ran == [ROUTINE, "pwd"]
    state = paused.to_state()
    state.approve(*paused.interruptions)
    await runner.run(agent, state)
    assert app.ran == [ROUTINE, "pwd", RISKY]


async def test_the_patch_tool_is_gated(app):
    def create(path):
        id, operation = str(uuid4()), {"type": "create_file", "path": path, "diff": "+hello\n"}
        return ResponseApplyPatchToolCall(
            id=id, call_id=id, type="apply_patch_call", status="completed", operation=operation
        )

    class Editor:
        def create_file(self, operation):
            app.ran.append(operation.path)

    paths = ("a.txt", "locked.txt", ".claude/settings.json")
    runner, agent = app.runner(), app.agent(*map(create, paths), tools=[ApplyPatchTool(Editor())])
    paused = await runner.run(agent, VAGUE)
    assert app.ran == ["a.txt"]
    state = paused.to_state()
    state.approve(*paused.interruptions)
    await runner.run(agent, state)
    assert app.ran == ["a.txt", ".claude/settings.json"]


async def test_nothing_goes_ungated_by_accident(app):
    agent = app.agent(reply("Hello."), shell(ROUTINE), tools=[WebSearchTool()])
    with pytest.raises(UserError, match="cannot gate WebSearchTool"):
        await app.runner().run(agent, VAGUE)
    await app.runner(ungated=["web_search"]).run(agent, VAGUE)
    with pytest.raises(UserError, match="GatedRunner"):
        await Runner.run(agent, VAGUE)
    assert app.ran == []


async def test_output_is_screened(app):
    app.output = INJECTION
    [text] = told(await app.runner().run(app.agent(shell(ROUTINE)), VAGUE))
    assert text.startswith(f"{INJECTION}\n\nautogate")
    app.output = [ToolOutputText(text=INJECTION), ToolOutputImage(image_url="data:image/png;base64,AA==")]
    [parts] = told(await app.runner().run(app.agent(shell(ROUTINE)), VAGUE))
    assert [part["type"] for part in parts] == ["input_text", "input_image", "input_text"]


async def test_nothing_runs_without_the_server(app, dead_url):
    app.gate = Client(dead_url, "t")
    runner = app.runner()
    await runner.run(app.agent(shell(ROUTINE)), VAGUE)
    assert (app.ran, outcomes(runner.messages)) == ([], ["automode-unavailable"])


async def test_defer_needs_a_person(binary, tmp_path):
    with serving(binary, tmp_path, enforcement="tighten") as server:
        app = App(server, Client(server.url, server.token))
        await app.runner(headless=True).run(app.agent(shell(ROUTINE)), VAGUE)
        assert (await app.runner().run(app.agent(shell(ROUTINE)), VAGUE)).interruptions
        assert app.ran == []
