"""Opens pages in headless Chromium, as a reader with no network would."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright
from program import ProgramTest

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 700}


class BrowserTest(ProgramTest):
    """Gives each test a new `self.page`. A console error or a network request fails the test."""

    @classmethod
    def setUpClass(cls):
        chromium = shutil.which("chromium")
        if chromium is None:
            raise RuntimeError("chromium is not on PATH. Run `./bootstrap install ci`.")
        playwright = cls.enterClassContext(sync_playwright())
        cls.browser = playwright.chromium.launch(executable_path=chromium)
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        self.problems = []
        context = self.browser.new_context(viewport=DESKTOP, offline=True)
        self.addCleanup(lambda: self.assertEqual(self.problems, []))
        self.addCleanup(context.close)
        context.on("console", self.note_message)
        context.on("weberror", lambda error: self.problems.append(f"uncaught: {error.error}"))
        context.on("request", self.note_request)
        self.page = context.new_page()

    def note_message(self, message):
        if message.type == "error":
            self.problems.append(f"console: {message.text} ({message.location['url']})")

    def note_request(self, request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            self.problems.append(f"request: {request.url}")

    def open(self, path):
        self.page.goto(Path(path).resolve().as_uri())

    def assert_no_sideways_scroll(self, selector="html"):
        excess = self.page.locator(selector).evaluate("box => box.scrollWidth - box.clientWidth")
        self.assertEqual(excess, 0, f"{selector} in {self.page.url} is wider than the window")
