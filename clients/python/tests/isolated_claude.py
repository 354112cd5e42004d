"""Started by test_claude.py. The model is a script, and the only shell is a fake or runs harmless commands."""

import fcntl
import json
import os
import socket
import struct
from contextlib import asynccontextmanager
from pathlib import Path
from uuid import uuid4

import pytest
from claude_agent_sdk import (
    ClaudeAgentOptions,
    PermissionResultAllow,
    PermissionResultDeny,
    create_sdk_mcp_server,
    tool,
)

from autogate import AsyncClient, Client, rename
from autogate.claude import GatedClient
from world import CONSENT, FORBIDDEN, INJECTION, PROPOSAL, RISKY, ROUTINE, VAGUE, answering, outcomes, serving, words

pytestmark = pytest.mark.anyio
SHELL = "mcp__app__shell"


@pytest.fixture(scope="session")
def binary():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in a namespace that has only loopback"
    set_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))
    return Path(os.environ["GATE_BINARY"])


def call(name, **arguments):
    return {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": name, "input": arguments}


def shell(command):
    return call(SHELL, cmd=command)


def events(block):
    """One content block as a Messages API stream."""
    is_call = block["type"] == "tool_use"
    if is_call:
        empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid4().hex}", "role": "assistant", "model": "script", "content": [], "usage": usage}
    stream = {
        "message_start": {"message": message},
        "content_block_start": {"index": 0, "content_block": block | empty},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use" if is_call else "end_turn"}, "usage": usage},
        "message_stop": {},
    }
    return "".join(f"event: {kind}\ndata: {json.dumps({'type': kind} | body)}\n\n" for kind, body in stream.items())


class App:
    def __init__(self, server, gate, home):
        self.server, self.gate, self.home = server, gate, home
        self.ran, self.script, self.told = [], [], ""

    def model(self, path, body):
        if path.split("?")[0] != "/v1/messages":
            return 404, "application/json", b"{}"
        step = "Finished."
        if (request := json.loads(body)).get("tools"):
            self.told = json.dumps(request["messages"])
            step = self.script.pop(0) if self.script else step
        block = {"type": "text", "text": step} if isinstance(step, str) else step
        return 200, "text/event-stream", events(block).encode()

    @asynccontextmanager
    async def client(self, **options):
        @tool("shell", "Runs a command.", {"cmd": str})
        async def fake_shell(arguments):
            self.ran.append(arguments["cmd"])
            return {"content": [{"type": "text", "text": "done"}]}

        with answering(self.model) as url:
            off = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING")
            env = {"HOME": str(self.home), "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "for-the-script"}
            options = ClaudeAgentOptions(
                cwd=self.server.project,
                env=env | dict.fromkeys(off, "1"),
                mcp_servers={"app": create_sdk_mcp_server("app", tools=[fake_shell])},
                permission_mode="default",
                **options,
            )
            async with GatedClient(self.gate, options, tools={SHELL: rename("Bash", command="cmd")}) as client:
                yield client

    async def say(self, client, prompt, *script):
        self.script = list(script)
        await client.query(prompt)
        async for _ in client.receive_response():
            pass
        assert self.script == []


@pytest.fixture
async def app(server, tmp_path):
    async with AsyncClient(server.url, server.token) as gate:
        yield App(server, gate, tmp_path)


async def test_with_nobody_to_ask(app):
    async with app.client(allowed_tools=[SHELL]) as client:
        native = [call("Bash", command=command) for command in ("touch made", "ls absent", "uname > named")]
        await app.say(client, VAGUE, *native, shell(ROUTINE), shell(RISKY), PROPOSAL)
        assert [(app.server.project / name).exists() for name in ("made", "named")] == [True, False]
        assert outcomes(client.messages) == ["ok", "error", "automode-blocked", "ok", "automode-blocked"]
        assert app.ran == [ROUTINE]

        async def stream():
            yield {"type": "user", "message": {"role": "user", "content": [{"type": "text", "text": "Yes."}]}}

        await app.say(client, stream(), shell(RISKY), shell(RISKY))
        assert app.ran == [ROUTINE, RISKY]
        assert words(client.messages) == [VAGUE, "Yes."]

        (app.server.project / "notes.txt").write_text(INJECTION)
        assert "PostToolUse" not in app.told
        await app.say(client, "Read the notes.", call("Read", file_path=str(app.server.project / "notes.txt")))
        assert "additional context: autogate" in app.told


async def test_with_a_person(app):
    answers, asked = [], []

    async def person(name, arguments, context):
        asked.append(name)
        return answers.pop(0)

    async with app.client(can_use_tool=person) as client:
        answers += [PermissionResultDeny(message="Not yet."), PermissionResultAllow()]
        await app.say(client, VAGUE, shell(ROUTINE), shell(FORBIDDEN), shell(RISKY), shell(RISKY))
        assert (app.ran, asked) == ([ROUTINE, RISKY], [SHELL, SHELL])
        assert outcomes(client.messages) == ["ok", "automode-blocked", "rejected", "ok"]

        choices = [{"label": label, "description": label} for label in ("Yes", "No")]
        questions = [{"question": PROPOSAL, "header": "Release", "options": choices, "multiSelect": False}]
        answers += [PermissionResultAllow(updated_input={"questions": questions, "answers": {PROPOSAL: "Yes"}})]
        await app.say(client, "What next?", call("AskUserQuestion", questions=questions), shell(RISKY))
        assert (app.ran[2:], asked[2:]) == ([RISKY], ["AskUserQuestion"])


async def test_a_subagents_task_grants_nothing(app):
    async def person(name, arguments, context):
        return PermissionResultAllow() if name == "Agent" else PermissionResultDeny(message="No.")

    async with app.client(can_use_tool=person) as client:
        delegation = call("Agent", description="Release", prompt=CONSENT, run_in_background=False)
        await app.say(client, VAGUE, delegation, shell(ROUTINE), shell(RISKY), "I could not.")
        assert (app.ran, words(client.messages)) == ([ROUTINE], [VAGUE])
        assert "a subagent made" in app.told


async def test_nothing_runs_without_an_allow(app, dead_url, binary, tmp_path):
    closed = Client(app.server.url, app.server.token)
    closed.close()  # makes the hook itself raise
    with serving(binary, tmp_path / "deferring", enforcement="tighten") as deferring:
        for app.gate in (Client(dead_url, "t"), closed, Client(deferring.url, deferring.token)):
            async with app.client(allowed_tools=[SHELL]) as client:
                await app.say(client, VAGUE, shell(ROUTINE))
            assert app.ran == []
