"""What can be told from the built site's files alone."""

import re
import unittest
from pathlib import Path

from browser import CHAPTERS, SITE, needs_no_browser, page_of
from program import ROOT

RELEASED = Path(__file__).with_name("released.txt").read_text().split()
LISTS = {
    "annotated": "Every class",
    "files": "Source code",
    "hierarchy": "Class hierarchy",
    "index": "Start here",
    "manual": "Overview",
    "namespaces": "Namespaces",
    "pages": "Start here",
    "source": "Source code",
}
# Files that are gone, and those that now do their jobs.
JDK = "source-reference-poolbook-jdk"
SUCCESSORS = {
    f"{JDK}-detail-small_call-hpp.html": f"{JDK}-task-hpp.html",
    f"{JDK}-detail-task_chain-hpp.html": f"{JDK}-linked_blocking_queue-cpp.html",
}


def arrival(name):
    """The page that opens, after any redirect."""
    text = (SITE / name).read_text()
    redirect = re.search(r'http-equiv="refresh" content="0; *URL=([^"#]*)', text)
    return arrival(redirect[1]) if redirect else (name, text)


@needs_no_browser
class FilesTest(unittest.TestCase):
    def test_each_page_of_the_released_site_still_opens_on_its_subject(self):
        self.assertGreater(len(RELEASED), 700)
        for old in RELEASED:
            with self.subTest(old):
                new, text = arrival(old)
                name = old.removesuffix(".html")
                if name in LISTS:
                    self.assertIn(f"<title>{LISTS[name]} - ", text)
                elif name.startswith("dir_"):
                    self.assertRegex(text, r"<h1>(\w+/|Source code)</h1>")
                elif header := re.fullmatch(r"(.*)_8hpp(_source)?", name):
                    # Doxygen's names have `__` for `_`, and `_2` for `/`.
                    path = re.sub(r"_([_2])", lambda code: {"_": "_", "2": "-"}[code[1]], header[1])
                    self.assertRegex(new, f"^{'source' if header[2] else 'header'}-.*-{path}-hpp")
                else:
                    self.assertEqual(new, SUCCESSORS.get(old, old))

    def test_each_excerpt_has_a_label_and_the_librarys_link_to_the_api(self):
        for chapter in CHAPTERS:
            files = re.findall(r"<!-- snippet: ([^#\s]+)", chapter.read_text())
            labels = re.findall(r'<p class="excerpt".*', page_of(chapter).read_text())
            for file, label in zip(files, labels, strict=True):
                self.assertIn(f"<code>{file}</code>", label)
                if file.startswith("reference/"):
                    self.assertRegex(label, 'API: <a href="(class|struct|namespace)')

    def test_inherited_members_are_pointed_to_and_not_listed(self):
        text = (SITE / "classpoolbook_1_1tomcat_1_1TaskQueue.html").read_text()
        inherited = text[text.index("inherit_header") : text.index("Functions in detail")]
        self.assertIn("BlockingQueue</a> are on that class's page.", inherited)
        self.assertNotIn("memitem", inherited)

    def test_no_page_names_the_folder_that_it_was_built_in(self):
        files = [*SITE.rglob("*.html"), *SITE.rglob("*.js")]
        self.assertIn(SITE / "index.html", files)
        self.assertEqual([each.name for each in files if f"{ROOT}/" in each.read_text()], [])
