#!/usr/bin/env python3
"""Builds archives, deb and rpm, a Homebrew cask, npm packages and wheels into dist/. It publishes nothing."""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST, CLIENT = ROOT / "dist", ROOT / "clients" / "python"

# Each of Go's targets, as npm and as wheels name it. The Linux programs are static, so suit any C library.
TARGETS = {
    "linux_amd64": ("linux", "x64", "manylinux_2_17_x86_64.musllinux_1_1_x86_64"),
    "linux_arm64": ("linux", "arm64", "manylinux_2_17_aarch64.musllinux_1_1_aarch64"),
    "darwin_amd64": ("darwin", "x64", "macosx_12_0_x86_64"),
    "darwin_arm64": ("darwin", "arm64", "macosx_12_0_arm64"),
    "windows_amd64": ("win32", "x64", "win_amd64"),
    "windows_arm64": ("win32", "arm64", "win_arm64"),
}


def run_goreleaser(targets: list[str], version: str, downloads: str) -> None:
    config = (ROOT / ".goreleaser.yaml").read_text()
    config = re.sub(r"targets: \[.*\]", f"targets: [{', '.join(targets)}]", config)
    flags = [os.environ.get("GOFLAGS", ""), *(ROOT / "packaging" / "goflags").read_text().split()]
    environment = {"GOFLAGS": " ".join(flags), "AUTOGATE_VERSION": version, "AUTOGATE_DOWNLOADS": downloads}
    command = ["goreleaser", "release", "--snapshot", "--clean", "--timeout", "6h", "--config", "-"]
    if not any(target.startswith("linux") for target in targets):
        command.append("--skip=nfpm")
    if all(target.startswith("windows") for target in targets):
        command.append("--skip=homebrew")
    subprocess.run(command, input=config, text=True, cwd=ROOT, env=os.environ | environment, check=True)


def copy_programs(target: str, folder: Path) -> None:
    folder.mkdir()
    for artifact in json.loads((DIST / "artifacts.json").read_text()):
        if artifact["type"] == "Binary" and f"{artifact['goos']}_{artifact['goarch']}" == target:
            shutil.copy(ROOT / artifact["path"], folder)


def pack_npm(package: Path, version: str, system: str, cpu: str) -> None:
    """The package's commands are the programs themselves, so no call waits for Node to start."""
    manifest = {
        "name": "@autogate/autogate",
        "version": version,
        "description": "Permission gate for coding agents",
        "license": "MIT",
        "private": True,
        "os": [system],
        "cpu": [cpu],
        "bin": {program.stem: f"bin/{program.name}" for program in sorted((package / "bin").iterdir())},
    }
    (package / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    shutil.copy(ROOT / "LICENSE", package)
    packed = subprocess.check_output(["npm", "pack", "--silent"], cwd=package, text=True).strip()
    shutil.move(package / packed, DIST / f"autogate-{version}-{system}-{cpu}.tgz")


def pack_wheel(programs: Path, platform: str) -> None:
    environment = {"AUTOGATE_PROGRAMS": str(programs), "AUTOGATE_PLATFORM": platform}
    command = ["uv", "build", "--quiet", "--wheel", "--out-dir", str(DIST), str(CLIENT)]
    subprocess.run(command, env=os.environ | environment, check=True)


def write_checksums() -> None:
    packages = sorted(path for path in DIST.glob("autogate*") if path.is_file())
    lines = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in packages)
    (DIST / "checksums.txt").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", choices=TARGETS, help="build only this one (repeatable)")
    parser.add_argument("--downloads", metavar="URL", default=DIST.as_uri(), help="where the cask finds the archives")
    options = parser.parse_args()
    if missing := [tool for tool in ("go", "goreleaser", "npm", "uv") if not shutil.which(tool)]:
        parser.error(f"not on the PATH: {', '.join(missing)}")
    targets = [target for target in TARGETS if target in (options.target or TARGETS)]
    version = tomllib.loads((CLIENT / "pyproject.toml").read_text())["project"]["version"]

    run_goreleaser(targets, version, options.downloads.rstrip("/"))
    for target in targets:
        system, cpu, platform = TARGETS[target]
        with tempfile.TemporaryDirectory() as folder:
            package = Path(folder)
            copy_programs(target, package / "bin")
            pack_npm(package, version, system, cpu)
            pack_wheel(package / "bin", platform)
    write_checksums()
    print((DIST / "checksums.txt").read_text(), end="")


if __name__ == "__main__":
    main()
