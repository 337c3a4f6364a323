"""A protocol server with one fault: faulty_server.py POOLBOOK FAULT PID_FILE.

It relays to `poolbook serve`, and misbehaves at the third request.
"""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

program, fault, pid_file = sys.argv[1:]
real = subprocess.Popen(
    [program, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
)
# A child that never ends by itself, and holds our standard output open.
child = subprocess.Popen([sys.executable, "-c", "import signal; signal.pause()"])
with Path(pid_file).open("a") as file:
    print(os.getpid(), real.pid, child.pid, file=file)


def misbehave(reply):
    match fault:
        case "hang":
            signal.pause()
        case "crash":
            print("\x1b[31mthe <last> words", file=sys.stderr, flush=True)
            os.kill(os.getpid(), signal.SIGSEGV)
        case "flood":
            while True:
                sys.stdout.write("x" * 1000)
        case "twice":
            return reply * 2
        case "stray":
            return "starting a worker\n" + reply
        case "no-newline":
            return reply.strip()
        case "missing-field":
            return json.dumps({"outcome": json.loads(reply)["outcome"]}) + "\n"
    return reply


with open(sys.stdout.fileno(), "w", buffering=65536, closefd=False) as output:
    for number, request in enumerate(sys.stdin, 1):
        real.stdin.write(request)
        real.stdin.flush()
        reply = real.stdout.readline()
        if fault == "windows":
            reply = reply.replace("\n", "\r\n")
        output.write(misbehave(reply) if number == 3 else reply)
        if fault != "no-flush" or number < 3:
            output.flush()
sys.exit(3 if fault == "bad-exit" else 0)
