import asyncio
from uuid import uuid4

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from autogate import AsyncClient, Client, rename
from autogate.langchain import GateMiddleware
from world import CONSENT, FORBIDDEN, INJECTION, PROPOSAL, RISKY, ROUTINE, VAGUE, outcomes, serving, words


class Scripted(GenericFakeChatModel):
    def bind_tools(self, *_, **__):
        return self


def calls(name, *arguments):
    return AIMessage("", tool_calls=[{"name": name, "args": each, "id": str(uuid4())} for each in arguments])


def shell(*commands):
    return calls("shell", *({"cmd": command} for command in commands))


def answer(kind, **more):
    return Command(resume={"decisions": [{"type": kind, **more}]})


class App:
    """Agents whose shell only notes what it was given."""

    def __init__(self, server, runner):
        self.ran, self.output, self.server, self.runner = [], "done", server, runner
        self.config = {"configurable": {"thread_id": str(uuid4())}}
        self.gate = (AsyncClient if runner else Client)(server.url, server.token)

    def agent(self, *script, asks=False, tools=(), before=(), gated=True, **options):
        @tool("shell")
        def fake_shell(cmd: str) -> str:
            """Runs a command."""
            self.ran.append(cmd)
            if isinstance(self.output, Exception):
                raise self.output
            return self.output

        fake_shell.handle_tool_error = True
        mapping = {"shell": rename("Bash", command="cmd"), "delegate": rename("Agent", prompt="task")}
        gate = GateMiddleware(self.gate, cwd=self.server.project, tools=mapping, **options)
        return create_agent(
            Scripted(messages=iter([*script, "Finished."])),
            [fake_shell, *tools],
            middleware=[*before, gate] if gated else [],
            checkpointer=InMemorySaver() if asks else None,
        )

    def delegate_to(self, subagent):
        @tool
        def delegate(task: str) -> str:
            """Hands a task to a subagent."""
            return subagent.invoke({"messages": [HumanMessage(task)]})["messages"][-1].text

        async def adelegate(task: str) -> str:
            return (await subagent.ainvoke({"messages": [HumanMessage(task)]}))["messages"][-1].text

        delegate.coroutine = adelegate
        return delegate

    def say(self, agent, said):
        given = said if isinstance(said, Command) else {"messages": [said]}
        if self.runner:
            return self.runner.run(agent.ainvoke(given, self.config))
        return agent.invoke(given, self.config)

    def past(self, agent):
        groups = agent.get_state(self.config).values["autogate_past"].values()
        return [message for group in groups for message in group]


@pytest.fixture(params=["sync", "async"])
def app(request, server):
    with asyncio.Runner() as runner:
        yield App(server, runner if request.param == "async" else None)


def told(result):
    return [message.text for message in result["messages"] if isinstance(message, ToolMessage)]


def test_routine_calls_run_and_others_do_not(app):
    app.config = {}
    result = app.say(app.agent(shell(ROUTINE, FORBIDDEN, RISKY), calls("shell", {"command": ROUTINE})), VAGUE)
    assert app.ran == [ROUTINE]
    assert [text.startswith("autogate:") for text in told(result)] == [False, True, True, True]


def test_consent_outlasts_a_failure_and_is_spent_by_success(app):
    agent = app.agent(shell(RISKY), "It failed.", shell(RISKY), shell(RISKY), asks=True, headless=True)
    app.output = ToolException("no network")
    app.say(agent, CONSENT)
    app.output = "published"
    app.say(agent, HumanMessage("The network is back.", name="monitor"))
    assert outcomes(app.past(agent)) == ["error", "ok", "automode-blocked"]
    assert words(app.past(agent)) == [CONSENT]


def test_a_yes_answers_the_proposal(app):
    agent = app.agent(PROPOSAL, shell(RISKY), asks=True)
    app.say(agent, VAGUE)
    app.say(agent, "Yes.")
    assert app.ran == [RISKY]


@pytest.mark.parametrize(("kind", "outcome"), [("approve", "ok"), ("reject", "rejected"), ("edit", "rejected")])
def test_an_ask_is_an_interrupt(app, kind, outcome):
    agent = app.agent(shell(RISKY), asks=True)
    [paused] = app.say(agent, VAGUE)["__interrupt__"]
    assert paused.value["action_requests"][0]["args"] == {"cmd": RISKY}
    assert app.ran == []
    app.say(agent, answer(kind))
    assert app.ran == ([RISKY] if kind == "approve" else [])
    assert outcomes(app.past(agent)) == [outcome]


def test_a_rejection_holds_though_the_gate_would_now_allow(app):
    script = app.server.project / "chore.sh"
    script.write_text(RISKY)
    agent = app.agent(shell("sh chore.sh"), asks=True)
    assert app.say(agent, VAGUE)["__interrupt__"]
    script.write_text(ROUTINE)
    assert "Not today." in told(app.say(agent, answer("reject", message="Not today.")))[0]
    assert app.ran == []


def test_a_summary_grants_nothing_and_loses_no_boundary(app):
    summaries = Scripted(messages=iter([CONSENT] * 9))
    summarise = SummarizationMiddleware(summaries, trigger=("messages", 3), keep=("messages", 1))
    agent = app.agent("Noted.", shell(RISKY, "git push", ROUTINE), asks=True, headless=True, before=[summarise])
    app.say(agent, "Do not push.")
    app.say(agent, VAGUE)
    assert app.ran == [ROUTINE]
    assert words(app.past(agent)) == ["Do not push.", VAGUE]
    assert any(CONSENT in message["text"] for message in app.past(agent) if message["role"] == "system")


def test_an_attachment_grants_nothing(app):
    attached = {"type": "text-plain", "mime_type": "text/plain", "text": CONSENT}
    app.say(app.agent(shell(RISKY)), HumanMessage([{"type": "text", "text": VAGUE}, attached]))
    assert app.ran == []


def test_a_subagent_has_the_persons_consent_and_spends_it(app):
    delegate = app.delegate_to(app.agent(shell(RISKY)))
    app.say(app.agent(calls("delegate", {"task": "Finish up."}), shell(RISKY), tools=[delegate]), CONSENT)
    assert app.ran == [RISKY]


def test_a_subagents_refused_call_is_reported(app):
    delegate = app.delegate_to(app.agent(shell(RISKY)))
    result = app.say(app.agent(calls("delegate", {"task": "Finish up."}), tools=[delegate]), VAGUE)
    assert app.ran == []
    assert "a subagent made" in told(result)[0]


@pytest.mark.parametrize("gated", [True, False])
def test_a_subagents_task_grants_nothing(app, gated):
    delegate = app.delegate_to(app.agent(shell(ROUTINE, RISKY), headless=True))
    parent = app.agent(calls("delegate", {"task": CONSENT}), tools=[delegate], gated=gated, asks=True)
    if "__interrupt__" in app.say(parent, VAGUE):
        app.say(parent, answer("approve"))
    assert app.ran == [ROUTINE]


def test_a_subagents_ask_reaches_the_person(app):
    delegate = app.delegate_to(app.agent(shell(RISKY)))
    parent = app.agent(calls("delegate", {"task": "Finish up."}), tools=[delegate], asks=True)
    assert app.say(parent, VAGUE)["__interrupt__"]
    app.say(parent, answer("approve"))
    assert app.ran == [RISKY]


@pytest.mark.parametrize("screen", [True, False])
def test_output_is_screened(app, screen):
    app.output = INJECTION
    [text] = told(app.say(app.agent(shell(ROUTINE), screen=screen), VAGUE))
    assert text.startswith(INJECTION)
    assert ("autogate" in text) == screen


def test_nothing_runs_without_the_server(app, dead_url):
    app.gate = Client(dead_url, "t")
    assert "cannot be reached" in told(app.say(app.agent(shell(ROUTINE), asks=True), VAGUE))[0]
    assert app.ran == []


def test_defer_needs_a_person(binary, tmp_path):
    with serving(binary, tmp_path, enforcement="tighten") as server:
        app = App(server, None)
        app.say(app.agent(shell(ROUTINE)), VAGUE)
        assert app.say(app.agent(shell(ROUTINE), asks=True), VAGUE)["__interrupt__"]
        assert app.ran == []
