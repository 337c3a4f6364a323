"""`poolbook conform` against good servers, wrong ones and badly behaved ones."""

import contextlib
import json
import os
import select
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from program import PROGRAM, ProgramTest

SERVE = [str(PROGRAM), "serve"]


def serve_after(substitution):
    """The reference server, with each request edited on its way in."""
    return ["sh", "-c", f"sed -u {shlex.quote(substitution)} | {shlex.join(SERVE)}"]


class ConformTest(ProgramTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.saved, self.junit, self.pids = (self.folder / name for name in ("s", "j", "p"))

    def arguments(self, server, *flags, pool="jdk"):
        files = ["--save", self.saved, "--junit", self.junit]
        return ["conform", "--pool", pool, *files, *flags, "--", *server]

    def conform(self, server, *flags, pool="jdk", status=1):
        return self.output(*self.arguments(server, *flags, pool=pool), status=status)

    def faulty(self, fault):
        script = Path(__file__).with_name("faulty_server.py")
        return [sys.executable, str(script), str(PROGRAM), fault, str(self.pids)]

    def assert_no_process_is_left(self):
        for pid in self.pids.read_text().split():
            with contextlib.suppress(ProcessLookupError):
                process = os.pidfd_open(int(pid))
                self.assertTrue(select.select([process], [], [], 60)[0], "it is still running")
                os.close(process)

    def test_the_reference_passes_every_level(self):
        pools = ["jdk", "tomcat@9.0.27", "tomcat@11", "dubbo-eager@2.7", "dubbo-eager", "hardened"]
        for pool, level in [*((pool, "4") for pool in pools), ("jdk", "1"), ("jdk", "2")]:
            output = self.conform(SERVE, "--level", level, "--scenarios=20", pool=pool, status=0)
            self.assertIn(f"Passed level {level}", output)
        self.assertFalse(self.saved.exists())
        suite = ElementTree.parse(self.junit).getroot()
        self.assertEqual((suite.get("failures"), int(suite.get("tests"))), ("0", len(suite)))

    def test_a_level_sends_only_its_own_requests_and_a_seed_sends_the_same_ones(self):
        def requests(*flags):
            log = self.folder / "log"
            tee = ["sh", "-c", f"tee {log} | {shlex.join(SERVE)}"]
            self.conform(tee, "--scenarios=30", *flags, status=0)
            return log.read_text().splitlines()

        def ops(level):
            return {line.split('"')[3] for line in requests("--level", level)}

        self.assertEqual(ops("1"), {"create", "submit", "finish"})
        self.assertEqual(ops("2") - ops("1"), {"fail", "idle", "shutdown"})
        self.assertEqual(requests("--seed=5"), requests("--seed=5"))
        self.assertNotEqual(requests("--seed=5"), requests("--seed=6"))

    def test_a_wrong_pool_shrinks_to_a_scenario_that_run_replays(self):
        server = serve_after("s/eager@3.3/eager@2.7/")
        output = self.conform(server, pool="dubbo-eager@3.3")
        self.assertRegex(output, r'outcome +"idle_thread" +"new_thread" +<- differs')
        self.assertIn("Rule: dubbo.idle-worker", output)
        self.assertNotIn("   4. ", output)
        self.assertIn("0 failed", self.output("run", self.saved))
        self.assertIn("dubbo.idle-worker", ElementTree.parse(self.junit).findtext(".//failure"))
        self.assertEqual(shlex.split(output.splitlines()[-1])[-3:], server)

    def test_only_level_4_sends_bursts_and_it_lists_the_allowed_endings(self):
        # It forgets which tasks of a burst it rejected beside idle workers.
        lie = shlex.quote(r'/"queued":\[\]/s/"rejected":\[[0-9,]*\]/"rejected":[]/')
        server = ["sh", "-c", f"{shlex.join(SERVE)} | sed -u {lie}"]
        self.conform(server, "--scenarios=10", pool="tomcat", status=0)
        self.assertIn('allowed  {"outcome":"ok"', self.conform(server, "--level=4", pool="tomcat"))
        self.assertIn("allowed endings: 2", self.output("run", self.saved))

    def test_level_3_checks_the_answers_to_bad_requests(self):
        server = serve_after("s/no_such_op/idle/")
        self.assertIn("an unknown op", self.conform(server, "--scenarios=1"))
        self.conform(server, "--scenarios=1", "--level=2", status=0)

    def test_each_fault_is_named_and_leaves_no_process(self):
        for fault, message in {
            "hang": "hangs: no reply came",
            "crash": "was killed by signal 11",
            "flood": "floods its output: more than",
            "twice": "more replies than it got requests",
            "stray": "stray text where a reply should be: 'starting a worker'",
            "no-newline": "did not end its reply with a newline",
            "no-flush": "Flush standard output",
            "missing-field": "(missing)",
            "bad-exit": "exited with status 3 at the end of its input",
        }.items():
            with self.subTest(fault):
                output = self.conform(self.faulty(fault), "--scenarios=3", "--timeout-ms=3000")
                self.assertIn(message, output)
                self.assertNotIn("\x1b", output)
                self.assertIn(message, ElementTree.parse(self.junit).findtext(".//failure"))
                self.assert_no_process_is_left()

    def test_a_crash_is_shrunk_and_a_wrong_reply_comes_with_the_log(self):
        crashes = json.loads(self.conform(serve_after("/set_max/Q"), "--json"))
        self.assertEqual([step["op"] for step in crashes["failure"]["steps"]], ["set_max"])
        wrong = f"echo hello >&2; {shlex.join(SERVE)} | sed -u s/largest/big/; echo bye"
        self.assertRegex(self.conform(["sh", "-c", wrong]), r"(?s)\(missing\).*\| hello")

    def test_windows_line_ends_are_no_fault(self):
        self.conform(self.faulty("windows"), "--scenarios=3", status=0)
        self.assert_no_process_is_left()

    def test_ctrl_c_leaves_no_process(self):
        os.mkfifo(gate := self.folder / "gate")
        server = ["sh", "-c", f"read request; echo $$ > {gate}; exec tail -f /dev/null"]
        with subprocess.Popen([PROGRAM, *self.arguments(server)]) as kit:
            self.pids.write_text(gate.read_text())
            kit.send_signal(signal.SIGINT)
        self.assert_no_process_is_left()

    def test_bad_usage(self):
        self.assert_refused(self.arguments(["./no-such-server"]), "cannot start", "No such file")
        self.assert_refused(self.arguments(SERVE, "--level=5"), "from 1 to 4")
        self.assert_refused(self.arguments(SERVE, pool="jetty"), "unknown pool")
        self.assert_refused(["conform", "--pool", "jdk"], "COMMAND")
