#!/usr/bin/env python3
"""Replays vectors against a protocol server. It needs Python and nothing else.

replay.py vectors/v1/jdk.jsonl -- ./my-server
"""

import argparse
import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

Message = dict[str, Any]


def matches(expected: Message, line: str) -> bool:
    """A reply may have fields that the vector does not."""
    try:
        reply = json.loads(line)
    except ValueError:
        return False
    return isinstance(reply, dict) and reply | expected == reply


def read_vectors(path: Path) -> list[tuple[int, Message, Message]]:
    vectors = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        try:
            if line.strip():
                vector = json.loads(line)
                vectors.append((number, {**vector["send"]}, {**vector["expect"]}))
        except (ValueError, KeyError, TypeError):
            raise ValueError(f'line {number} of {path} is not {{"send", "expect"}}') from None
    if not vectors:
        raise ValueError(f"{path} has no vectors")
    return vectors


def converse(command: list[str], requests: str, timeout: float) -> tuple[list[str], str]:
    """The server's lines, and what was wrong with the way in which it ended."""
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            output = server.communicate(requests, timeout)[0]
            fault = f"exited with status {server.returncode}" if server.returncode else ""
        except subprocess.TimeoutExpired as late:
            output = (late.stdout or b"").decode(errors="replace")
            fault = f"was still running after {timeout} s"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
    return output.splitlines(), fault


def replay(path: Path, command: list[str], timeout: float) -> bool:
    vectors = read_vectors(path)
    requests = "".join(json.dumps(send) + "\n" for _, send, _ in vectors)
    lines, fault = converse(command, requests, timeout)
    replies = iter(lines)
    unsupported = 0
    pool_is_supported = True
    for number, send, expect in vectors:
        line = next(replies, "(nothing)")
        if send.get("op") == "create":
            pool_is_supported = not matches({"outcome": "unsupported"}, line)
        if not pool_is_supported:
            unsupported += 1
        elif not matches(expect, line):
            print(f"{path}:{number}: sent {json.dumps(send)}")
            print(f"  expected {json.dumps(expect)}\n  actual   {line!r}")
            return False
    if fault or len(lines) > len(vectors):
        print(f"{path}: the replies match, but the server {fault or 'then printed more'}")
        return False
    print(f"{path}: {len(vectors) - unsupported} match, {unsupported} are for unsupported pools")
    return unsupported < len(vectors)


def main() -> int:
    parser = argparse.ArgumentParser(description="Replays vectors against a protocol server.")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for the whole file")
    parser.add_argument("vectors", type=Path, help="a .jsonl file")
    parser.add_argument("command", nargs="+", help="the server to start, after --")
    options = parser.parse_args()
    if options.command[0].endswith(".jsonl"):
        parser.error("give one file of vectors at a time")
    try:
        return 0 if replay(options.vectors, options.command, options.timeout) else 1
    except (OSError, ValueError) as error:
        print(f"replay.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
