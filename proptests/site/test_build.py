"""Mistakes in a page or a header fail the site's build. Each test builds a tiny project."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from program import ROOT

HEADER = "reference/poolbook/gate.hpp"
PROJECT = {
    "README.md": "# Front\n\n[Rules](docs/rules.md#the-first-rule), [code](reference/poolbook)\n",
    "docs/rules.md": "# Rules\n\n## The *first* rule\n\nMail @someone about 100% of `a\\b */`.\n",
    "tutorials/README.md": "# Tutorials\n",
    HEADER: """/// @file
/// A gate.
namespace poolbook {
/// Lets one through.
/// @threads Safe. @java None.
class Gate {
 public:
  /// Opens it.
  void open();
  /// How it stands.
  enum class State {
    Ajar,  ///< Half open.
  };

 private:
  int secret_;
};
/// Makes one.
/// @threads Safe. @java `new Gate()`
Gate makeGate();
}
""",
}


class BuildTest(unittest.TestCase):
    def build(self, files):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for folder in ("docs/site", "docs/tools"):
            shutil.copytree(ROOT / folder, self.root / folder)
        (self.root / "docs/site/namespaces.dox").write_text("/// @namespace poolbook\n/// All.\n")
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        command = [sys.executable, self.root / "docs/tools/site.py"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def assert_edit_fails(self, name, old, new, complaint):
        done = self.build(PROJECT | {name: PROJECT[name].replace(old, new)})
        self.assertEqual(done.returncode, 1)
        self.assertIn(complaint, done.stderr)

    def assert_addition_fails(self, markdown, complaint):
        self.assert_edit_fails("README.md", "# Front\n", f"# Front\n\n{markdown}\n", complaint)

    def test_a_sound_project_builds_and_its_text_is_not_taken_for_commands(self):
        done = self.build(PROJECT)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        page = (self.root / "build/docs/html/docs-rules.html").read_text()
        self.assertIn("Mail @someone about 100% of <code>a\\b */</code>.", page)

    def test_a_broken_link(self):
        self.assert_addition_fails("[Gone](gone.md)", "index.html: broken link to gone.md")

    def test_a_broken_anchor(self):
        self.assert_edit_fails("docs/rules.md", "first", "last", "broken anchor in docs-rules.html")

    def test_a_broken_link_in_a_comment(self):
        link = '<a href="gone.html">it</a>'
        self.assert_edit_fails(HEADER, "Opens it", f"Opens {link}", "broken link to gone.html")

    def test_an_image_from_another_host(self):
        self.assert_addition_fails("![A](https://example.invalid/a.png)", "needs the network")

    def test_a_player_whose_command_fails(self):
        self.assert_addition_fails("<!-- player: p: exit 2; : -->", "ended with status 2")

    def test_a_doxygen_warning(self):
        self.assert_edit_fails(HEADER, "Opens it", "Opens @ref nothing", "unable to resolve")

    def test_a_missing_comment(self):
        for comment, complaint in [
            ("/// Opens it.", "open is not documented"),
            ("/// Lets one through.", "poolbook::Gate is not documented"),
            ("///< Half open.", "State has a value Ajar that is not documented"),
            ("@java None.", "poolbook::Gate has no @java"),
            ("@threads Safe.", "poolbook::Gate has no @threads"),
            ("@java `new Gate()`", "makeGate has no @java"),
        ]:
            with self.subTest(comment):
                self.assert_edit_fails(HEADER, comment, "", complaint)

    def test_a_bare_class_in_a_bare_header(self):
        done = self.build(PROJECT | {"reference/poolbook/bare.hpp": "struct Bare {};\n"})
        self.assertEqual(done.returncode, 1)
        self.assertIn("Bare is not documented", done.stderr)
