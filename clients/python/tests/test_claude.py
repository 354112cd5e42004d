"""Runs isolated_claude.py, where the SDK starts the real Claude Code, with no network but loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="needs a network namespace")
def test_with_the_real_claude_code(binary, tmp_path):
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    isolate = ["unshare", *as_root, "--net", "--pid", "--kill-child", "--mount-proc"]
    tests = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "isolated_claude.py"]
    environment = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "PATH": os.defpath, "GATE_BINARY": str(binary)}
    done = subprocess.run([*isolate, *tests], cwd=Path(__file__).parent, env=environment, timeout=600, check=False)
    assert done.returncode == 0
