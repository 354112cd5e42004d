"""Requests and replies of the HTTP API, apart from how they travel."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, get_args

import httpx

from autogate._data import Answer, Decision, Message, Outcome, Screening

RECORD_VERSION = 1


class GateError(Exception):
    """The server gave no usable answer."""


class Context(TypedDict, total=False):
    """Where a call stands. The server's OpenAPI document explains each field."""

    session: str | None
    messages: Sequence[Message]
    cwd: str | os.PathLike[str] | None
    project: str | os.PathLike[str] | None
    call_id: str | None
    agent: str | None
    host: str | None
    mode: str | None
    model: str | None
    headless: bool
    cannot_ask: bool
    ci: bool


def encode(fields: Mapping[str, Any]) -> bytes:
    names = {"call_id": "callId", "cannot_ask": "cannotAsk"}
    body = {names.get(name, name): value for name, value in fields.items() if value is not None}
    try:
        for name in body.keys() & {"cwd", "project"}:
            body[name] = os.fspath(body[name])
        for name in body.keys() & {"messages", "text"}:
            body[name] = _mended(body[name])
        return json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise GateError(f"the request is not valid JSON: {error}") from error


def _mended(value: object) -> Any:
    """Replaces what JSON cannot hold, so that one odd value in the past does not fail every later call.

    The pending call is never mended: the gate must judge exactly what would run.
    """
    return json.loads(json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace"), parse_constant=str)


def decode(response: httpx.Response) -> dict[str, Any]:
    try:
        reply = response.json()
    except (ValueError, RecursionError):
        reply = None
    if response.status_code != httpx.codes.OK:
        detail = reply.get("error") if isinstance(reply, dict) else None
        raise GateError(f"the server answered {response.status_code}: {detail or response.reason_phrase}")
    if not isinstance(reply, dict):
        raise GateError("the server's reply is not a JSON object")
    return reply


def decision(record: Mapping[str, Any]) -> Decision:
    if record.get("version") != RECORD_VERSION or not record.get("id"):
        raise GateError(f"the server's reply is not a decision record of version {RECORD_VERSION}")
    if record.get("decision") not in get_args(Answer):
        raise GateError(f"the server gave the unknown decision {record.get('decision')!r}")
    return Decision(
        record["decision"],
        reason=str(record.get("reason", "")),
        hint=str(record.get("hint", "")),
        id=str(record["id"]),
        outcome=record["outcome"] if record.get("outcome") in get_args(Outcome) else "automode-blocked",
        no_verdict=bool(record.get("noVerdict")),
        abort=bool(record.get("abort")),
        record=record,
    )


def screening(reply: Mapping[str, Any]) -> Screening:
    if not isinstance(reply.get("suspicious"), bool):
        raise GateError("the server's reply is not a probe result")
    return Screening(reply["suspicious"], str(reply.get("warning", "")))


def approval(denial: Decision) -> dict[str, Any]:
    return {name: denial.record.get(name) for name in ("session", "host", "id")}
