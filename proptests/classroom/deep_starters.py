"""Each starter builds away from the project, and its own checks agree with the grader's."""

import shutil
import subprocess

from support import NAMES, ClassroomTest, edit


class StartersTest(ClassroomTest):
    def check(self, starter):
        command = ["cmake", "-P", "check.cmake"]
        done = subprocess.run(command, cwd=starter, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout + done.stderr

    def test_the_local_checks_fail_until_the_solution_is_put_in(self):
        for name in NAMES:
            with self.subTest(name):
                starter, key = self.starter_and_key(name)
                status, output = self.check(starter)
                self.assertNotEqual(status, 0)
                self.assertNotIn("The build failed", output)
                shutil.copytree(key, starter, dirs_exist_ok=True, copy_function=shutil.copyfile)
                status, output = self.check(starter)
                self.assertEqual(status, 0, output)

    def test_standard_threading_is_refused_locally_too(self):
        starter, _ = self.starter_and_key("threadless")
        edit(starter / "threadless.cpp", (" private:", " private: std::mutex m;"))
        self.assertIn("uses `std::mutex`", self.check(starter)[1])
