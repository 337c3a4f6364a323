"""bootstrap's decisions. Its PATH holds fakes, so nothing is really installed or built."""

import os
import pty
import shutil
import subprocess
import unittest

from support import ROOT, scratch_folder

DEBIAN_12 = 'ID=debian\nVERSION_ID="12"\n'
REAL_TOOLS = ["bash", "cat", "dirname", "env", "grep", "mkdir"]

# Like a real compiler it reads what is piped in, or the writer could die of SIGPIPE.
FAKE_PROGRAM = r"""#!/bin/sh
printf '%s\n' "${0##*/} $*" >>"$LOG"
if [ -p /dev/stdin ]; then cat >/dev/null; fi
"""

UPDATE = "apt-get update -q"
INSTALL = "apt-get install -q -y --no-install-recommends"
BY_HAND = "apt-get install --no-install-recommends libfmt-dev"


class FakeMachine(unittest.TestCase):
    """Starts as root on a Debian 12 that has every package."""

    def setUp(self):
        self.scratch = scratch_folder(self.addCleanup)
        self.bin = self.scratch / "bin"
        self.clone = self.scratch / "clone"
        self.log = self.scratch / "log"
        self.os_release = self.scratch / "os-release"
        self.bin.mkdir()
        self.clone.mkdir()
        self.log.touch()
        self.os_release.write_text(DEBIAN_12)
        shutil.copy(ROOT / "bootstrap", self.clone)
        for tool in REAL_TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))
        for tool in ["apt-get", "cmake", "ctest", "ninja", "clang++-19"]:
            self.fake(self.bin / tool)
        self.fake(self.bin / "sudo", '"$@"')
        self.fake(self.bin / "id", "echo 0")
        self.fake(self.clone / "build/release/bin/poolbook")
        self.fake(self.clone / "build/tsan-probe")
        self.lack()

    def fake(self, path, body=""):
        """Writes a program that logs its call and then runs `body`."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FAKE_PROGRAM + body)
        path.chmod(0o755)

    def lack(self, *packages, answer="exit 1"):
        checks = "".join(f'[ "$3" = {name} ] && {{ {answer}; }}\n' for name in packages)
        self.fake(self.bin / "dpkg-query", checks + "echo installed")

    def bootstrap(self, *arguments, status=0, typed=None, **environment):
        """Runs it from another folder and returns its output. `typed` gives it a terminal."""
        environment.update(PATH=str(self.bin), LOG=self.log, POOLBOOK_OS_RELEASE=self.os_release)
        result = subprocess.run(
            ["bash", self.clone / "bootstrap", *arguments],
            cwd=self.scratch,
            env=environment,
            stdin=subprocess.DEVNULL if typed is None else self.terminal_with(typed),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=60,
        )
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def terminal_with(self, typed):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.write(keyboard, typed.encode())
        return terminal

    def calls(self, *tools):
        return [line for line in self.log.read_text().splitlines() if line.split()[0] in tools]


class Arguments(FakeMachine):
    def test_help(self):
        for word in ["help", "--help", "-h"]:
            self.assertIn("Usage:", self.bootstrap(word))

    def test_bad_arguments_do_nothing_and_exit_with_2(self):
        bad = [[], ["dmeo"], ["demo", "x"], ["install", "x"], ["install ci"], ["test", "--no"]]
        for arguments in bad:
            with self.subTest(arguments=arguments):
                self.assertIn("Usage:", self.bootstrap(*arguments, status=2))
                self.assertEqual(self.log.read_text(), "")


class AsRoot(FakeMachine):
    def test_it_leaves_apt_alone_if_nothing_is_missing(self):
        self.bootstrap("install", "ci")
        self.assertEqual(self.calls("apt-get", "sudo", "cmake"), [])

    def test_each_goal_lists_and_installs_only_what_it_lacks(self):
        self.lack("libfmt-dev", "libgtest-dev", "shellcheck")
        for goal, missing in [
            ("demo", "libfmt-dev"),
            ("test", "libfmt-dev libgtest-dev"),
            ("ci", "libfmt-dev libgtest-dev shellcheck"),
        ]:
            with self.subTest(goal=goal):
                self.log.write_text("")
                self.assertIn(f"Missing packages: {missing}\n", self.bootstrap("install", goal))
                self.assertEqual(self.calls("apt-get", "sudo"), [UPDATE, f"{INSTALL} {missing}"])

    def test_a_removed_package_counts_as_missing(self):
        self.lack("cmake", answer="echo not-installed; exit")
        self.assertIn("Missing packages: cmake\n", self.bootstrap("install"))

    def test_it_does_not_build_after_a_failed_install(self):
        self.lack("libfmt-dev")
        self.fake(self.bin / "apt-get", "exit 100")
        self.bootstrap("demo", status=100)
        self.assertEqual(self.calls("cmake"), [])


class AsUser(FakeMachine):
    def setUp(self):
        super().setUp()
        self.fake(self.bin / "id", "echo 1000")
        self.lack("libfmt-dev")

    def assert_installed_with_sudo(self):
        self.assertEqual(self.calls("apt-get"), [UPDATE, f"{INSTALL} libfmt-dev"])
        self.assertEqual(len(self.calls("sudo")), 2)

    def assert_only_explained(self, output):
        self.assertIn(BY_HAND, output)
        self.assertEqual(self.calls("apt-get", "sudo", "cmake"), [])

    def test_it_asks_before_using_sudo(self):
        self.assertIn("[y/N]", self.bootstrap("demo", typed="y\n"))
        self.assert_installed_with_sudo()

    def test_yes_agrees_up_front(self):
        self.assertNotIn("[y/N]", self.bootstrap("demo", "--yes"))
        self.assert_installed_with_sudo()

    def test_declining_installs_nothing(self):
        end_of_input = "\x04"
        for typed in ["n\n", "\n", "yesterday\n", end_of_input]:
            with self.subTest(typed=typed):
                self.assert_only_explained(self.bootstrap("demo", typed=typed, status=1))

    def test_without_a_terminal_it_prints_the_command(self):
        self.assert_only_explained(self.bootstrap("demo", status=1))

    def test_without_sudo_it_prints_the_command(self):
        (self.bin / "sudo").unlink()
        self.assert_only_explained(self.bootstrap("demo", "--yes", status=1))


class Elsewhere(FakeMachine):
    def setUp(self):
        super().setUp()
        self.os_release.write_text('ID=ubuntu\nID_LIKE=debian\nVERSION_ID="24.04"\n')

    def test_it_lists_what_to_install_and_stops_if_a_tool_is_missing(self):
        (self.bin / "ninja").unlink()
        output = self.bootstrap("demo", status=1)
        for text in ["libfmt-dev", "dev container", "Not found: ninja\n"]:
            self.assertIn(text, output)
        self.assertEqual(self.calls("apt-get", "sudo", "cmake"), [])

    def test_it_builds_with_the_compiler_that_is_there(self):
        self.os_release.unlink()  # As on macOS.
        (self.bin / "clang++-19").rename(self.bin / "clang++")
        self.bootstrap("demo")
        self.assertTrue(self.calls("cmake")[0].endswith("CMAKE_CXX_COMPILER=clang++"))

    def test_it_honours_cxx(self):
        self.fake(self.bin / "my-c++")
        self.bootstrap("demo", CXX="my-c++")
        self.assertTrue(self.calls("cmake")[0].endswith("CMAKE_CXX_COMPILER=my-c++"))


class Running(FakeMachine):
    def test_demo_builds_and_then_compares(self):
        self.assertIn("Try these next", self.bootstrap("demo"))
        self.assertEqual(
            self.calls("cmake", "poolbook")[1:],
            [
                "cmake --build --preset release",
                "poolbook compare --core 2 --max 4 --queue 3 --tasks 8",
            ],
        )

    def test_test_builds_and_passes_on_the_verdict_of_ctest(self):
        self.fake(self.bin / "ctest", "exit 8")
        self.bootstrap("test", status=8)
        self.assertEqual(
            self.calls("cmake", "ctest")[1:], ["cmake --build --preset tsan", "ctest --preset tsan"]
        )

    def test_it_explains_before_building_if_tsan_cannot_start(self):
        self.fake(self.clone / "build/tsan-probe", "exit 66")
        self.assertIn("vm.mmap_rnd_bits", self.bootstrap("test", status=1))
        self.assertEqual(self.calls("cmake"), [])
