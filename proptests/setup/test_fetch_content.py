"""Another project can fetch poolbook from git and build it with nothing but a compiler."""

import os
import shutil
import unittest

from support import OUTSIDE_OUTPUT, ROOT, build_and_run_outside_project, run, scratch_folder

SOURCE_FOLDERS = [".cmake", "reference", "models", "tutorials", "proptests"]


def commit_sources_to(repository):
    """A new repository, because this tree may have uncommitted changes or be no clone at all."""
    for folder in SOURCE_FOLDERS:
        shutil.copytree(ROOT / folder, repository / folder)
    shutil.copy(ROOT / "CMakeLists.txt", repository)
    # The user's own settings, such as signed commits, must not reach this repository.
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run(*git, "init", "--initial-branch=main", env=environment)
    run(*git, "add", ".", env=environment)
    run(*git, "commit", "--message=Snapshot", env=environment)


class FetchContent(unittest.TestCase):
    def test_an_outside_project_builds_from_a_git_url(self):
        scratch = scratch_folder(self.addCleanup)
        repository = scratch / "poolbook"
        commit_sources_to(repository)
        # No unity build, slow as that is: only here does each library file compile on its own.
        output = build_and_run_outside_project(
            scratch / "build", f"-DPOOLBOOK_GIT_URL={repository.as_uri()}"
        )
        self.assertEqual(output, OUTSIDE_OUTPUT)
