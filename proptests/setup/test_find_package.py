"""The CPack archive works wherever it is unpacked. Run it through ctest, which names the build."""

import os
import re
import unittest
from pathlib import Path

from support import OUTSIDE_OUTPUT, ROOT, build_and_run_outside_project, run, scratch_folder

BUILD_DIR = Path(os.environ["POOLBOOK_BUILD_DIR"])
VERSION = os.environ["POOLBOOK_VERSION"]


def files_under(folder, pattern="*"):
    return {path.relative_to(folder) for path in folder.rglob(pattern) if path.is_file()}


class Archive(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = scratch_folder(cls.addClassCleanup)
        packed = scratch_folder(cls.addClassCleanup)
        run("cpack", "--config", BUILD_DIR / "CPackConfig.cmake", "-B", packed)
        (archive,) = packed.glob("*.tar.gz")
        run("cmake", "-E", "tar", "xf", archive, cwd=cls.scratch)
        (cls.prefix,) = cls.scratch.iterdir()

    def test_an_outside_project_builds_against_it(self):
        output = build_and_run_outside_project(
            self.scratch / "build",
            f"-DCMAKE_PREFIX_PATH={self.prefix}",
            f"-DPOOLBOOK_VERSION={VERSION}",
            # Libraries built with a sanitizer link only into a program that has it too.
            f"-DCMAKE_CXX_FLAGS={os.environ['POOLBOOK_CXX_FLAGS']}",
        )
        self.assertEqual(output, OUTSIDE_OUTPUT)

    def test_the_program_runs(self):
        self.assertIn(VERSION, run(self.prefix / "bin/poolbook", "--version"))

    def test_it_has_every_header_of_the_library(self):
        headers = files_under(ROOT / "reference", "*.hpp")
        self.assertEqual(headers - files_under(self.prefix / "include"), set())

    def test_it_has_the_scenarios(self):
        self.assertEqual(
            files_under(self.prefix / "share/poolbook/scenarios"),
            files_under(ROOT / "tutorials/scenarios", "*.toml"),
        )

    def test_it_has_the_licence(self):
        self.assertEqual(
            files_under(self.prefix / "share/doc/poolbook"), {Path("LICENSE"), Path("NOTICE")}
        )

    def test_the_cmake_package_does_not_point_back_at_the_sources(self):
        files = list(self.prefix.rglob("*.cmake"))
        self.assertTrue(files)
        for file in files:
            self.assertNotRegex(file.read_text(), f'[";]{re.escape(str(ROOT))}/', file.name)

    def test_cmake_install_gives_the_same_files(self):
        installed = self.scratch / "installed"
        run("cmake", "--install", BUILD_DIR, "--prefix", installed)
        self.assertEqual(files_under(installed), files_under(self.prefix))
