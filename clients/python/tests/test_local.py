import asyncio
import json
import socket
import subprocess
import sys
import time

import pytest

from autogate import AsyncClient, Client, GateError
from world import FORBIDDEN, RISKY, ROUTINE


@pytest.fixture
def options(binary, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "hello.sh").write_text(ROUTINE)
    (tmp_path / "rules.json").write_text(json.dumps({"permissions": {"deny": ["Bash(uname:*)"]}}))
    return {"program": binary, "home": tmp_path, "settings": tmp_path / "rules.json"}


def listens(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(url.rsplit(":", 1)[1]))) == 0


def test_a_local_gate_sees_the_disk_and_ends_with_its_client(options, tmp_path):
    with Client.local(**options) as gate, Client.local(**options) as second:
        for command, answer in {"sh hello.sh": "allow", RISKY: "ask", FORBIDDEN: "deny"}.items():
            for client in gate, second:
                assert client.decide("Bash", {"command": command}, cwd=tmp_path / "app").decision == answer
    assert not listens(gate._server.url)


def test_what_a_call_changes_can_be_undone(options, binary, tmp_path):
    file = tmp_path / "app" / "hello.sh"
    with Client.local(**options) as gate:
        edit = {"file_path": str(file), "old_string": ROUTINE, "new_string": "changed"}
        assert gate.decide("Edit", edit, session="s", cwd=file.parent).allowed
        file.write_text("changed")
    subprocess.run([binary, "undo", "--yes", "--home", tmp_path], cwd=file.parent, check=True)
    assert file.read_text() == ROUTINE


def test_the_async_client_has_one_too(options, tmp_path):
    async def run():
        async with AsyncClient.local(**options) as gate:
            return await gate.decide("Bash", {"command": ROUTINE}, cwd=tmp_path / "app"), gate._server.url

    decision, url = asyncio.run(run())
    assert decision.allowed
    assert not listens(url)


def test_a_gate_that_died_denies(options):
    with Client.local(**options) as gate:
        gate._server._process.kill()
        gate._server._process.wait()
        decision = gate.decide("Bash", {"command": ROUTINE})
    assert (decision.decision, decision.no_verdict) == ("deny", True)
    assert "has ended" in decision.reason


def test_the_gate_does_not_outlive_a_crash(binary, tmp_path):
    crash = (
        "import os, sys; from autogate import Client; gate = Client.local(program=sys.argv[1], home=sys.argv[2]);"
        "print(gate._server.url, flush=True); os._exit(0)"
    )
    url = subprocess.check_output([sys.executable, "-c", crash, binary, tmp_path], text=True).strip()
    deadline = time.monotonic() + 30
    while listens(url):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_failure_to_start_names_its_cause(options, tmp_path):
    options["settings"].write_text("{")
    with pytest.raises(GateError, match=r"rules\.json"):
        Client.local(**options)
    with pytest.raises(GateError, match="cannot start"):
        Client.local(program=tmp_path / "absent")
