"""Puts autogate and autogate-hook in the wheel, as scripts that are the programs themselves."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Programs(BuildHookInterface):
    """Takes them from the folder AUTOGATE_PROGRAMS, or else compiles them. With neither, the wheel is only a client."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        programs = os.environ.get("AUTOGATE_PROGRAMS")
        if programs is None and version != "editable":
            programs = self.compile()
        if not programs:
            return
        platform = os.environ.get("AUTOGATE_PLATFORM") or sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"], build_data["pure_python"] = f"py3-none-{platform}", False
        build_data["shared_scripts"] = {str(program): program.name for program in Path(programs).iterdir()}

    def compile(self) -> str | None:
        checkout = Path(self.root).parent.parent
        flags = checkout / "packaging" / "goflags"
        if not (flags.exists() and shutil.which("go") and subprocess.call(["go", "list", "-m"], cwd=checkout) == 0):
            self.app.display_warning("No checkout with a Go that suits it, so this wheel lacks the autogate programs.")
            return None
        self.output = tempfile.TemporaryDirectory()  # removed with this object
        command = ["go", "build", *flags.read_text().split(), "-ldflags=-s -w", "-o", self.output.name, "./cmd/..."]
        subprocess.run(command, cwd=checkout, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
        return self.output.name
