"""The built site, as a reader meets it."""

import re

from browser import PHONE, BrowserTest
from playwright.sync_api import expect
from program import ROOT

SITE = ROOT / "build/docs/html"
CHAPTERS = sorted(ROOT.glob("tutorials/[0-9]*.md"))
A_CLASS = SITE / "classpoolbook_1_1tomcat_1_1TaskQueue.html"


def title_of(chapter):
    return re.search(r"^# (.*)", chapter.read_text(), re.MULTILINE)[1].replace("`", "")


def chapter_with(text):
    chapter = next(each for each in CHAPTERS if text in each.read_text())
    return SITE / f"tutorials-{chapter.stem}.html"


class SiteTest(BrowserTest):
    def test_the_front_page_is_the_readme_and_leads_to_the_source(self):
        self.open(SITE / "index.html")
        contents = self.page.locator(".contents")
        expect(contents).to_contain_text("does the pool queue it or start a thread?")
        contents.locator("a[href$='tomcat-task_queue-cpp.html']").first.click()
        expect(contents).to_contain_text("bool TaskQueue::offer(")

    def test_the_tree_lists_the_chapters_in_order(self):
        self.open(SITE / f"tutorials-{CHAPTERS[0].stem}.html")
        chapters = self.page.locator("#nav-tree .label a").filter(has_text=re.compile(r"^\d+\. "))
        expect(chapters).to_have_text([title_of(chapter) for chapter in CHAPTERS])

    def test_a_link_to_a_section_scrolls_to_it(self):
        self.open(SITE / "index.html")
        self.page.locator("a[href$='#quirks-and-races-kept-on-purpose']").first.click()
        expect(self.page.get_by_role("heading", name="Quirks and races")).to_be_in_viewport()

    def test_an_answer_is_folded_until_it_is_asked_for(self):
        self.open(chapter_with("<details>"))
        folded = self.page.locator("details").first
        answer = folded.locator("summary + *")
        expect(answer).to_be_hidden()
        folded.locator("summary").click()
        expect(answer).to_be_visible()

    def test_a_player_works_inside_its_chapter_and_on_its_own_page(self):
        self.open(chapter_with("<!-- player:"))
        figure = self.page.locator("figure.player").first
        figure.scroll_into_view_if_needed()
        player = figure.frame_locator("iframe")
        expect(player.get_by_role("slider")).to_have_value("0")
        player.get_by_role("button", name="Step").click()
        expect(player.get_by_role("slider")).to_have_value("1")
        figure.get_by_role("link").click()
        expect(self.page).to_have_url(re.compile("-player-"))

    def test_search_finds_a_class_with_its_thread_safety_and_java_name(self):
        self.open(SITE / "index.html")
        self.page.locator("#MSearchField").press_sequentially("TaskQueue")
        results = self.page.frame_locator("#MSearchResults")
        results.get_by_role("link", name="TaskQueue", exact=True).click()
        results.get_by_role("link", name="poolbook::tomcat::TaskQueue", exact=True).click()
        expect(self.page).to_have_url(A_CLASS.as_uri())
        for text in ("Thread safety", "org.apache.tomcat.util.threads.TaskQueue"):
            expect(self.page.locator(".contents")).to_contain_text(text)

    def test_escape_closes_the_search_results(self):
        self.open(SITE / "index.html")
        self.page.locator("#MSearchField").press_sequentially("TaskQueue")
        self.page.frame_locator("#MSearchResults").get_by_role("link").first.focus()
        self.page.keyboard.press("Escape")
        expect(self.page.locator("#MSearchResults")).to_be_hidden()

    def test_the_chapters_show_their_code_unchanged(self):
        shown, written = [], []
        for chapter in CHAPTERS:
            self.open(SITE / f"tutorials-{chapter.stem}.html")
            shown += self.page.locator("div.fragment .line").all_text_contents()
            for block in re.findall(r"(?ms)^```cpp\n(.*?)^```", chapter.read_text()):
                written += block.splitlines()
        self.assertTrue(written)
        self.assertEqual([line.rstrip() for line in shown], written)

    def test_the_theme_follows_the_system_until_it_is_switched(self):
        self.page.emulate_media(color_scheme="dark")
        self.open(SITE / "index.html")
        expect(self.page.locator("body")).not_to_have_css("background-color", "rgb(255, 255, 255)")
        self.page.locator("doxygen-awesome-dark-mode-toggle").click()
        expect(self.page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")

    def test_nothing_scrolls_sideways_on_a_phone(self):
        self.page.set_viewport_size(PHONE)
        prose = [*SITE.glob("tutorials-*.html"), *SITE.glob("docs-*.html")]
        pages = [SITE / "index.html", A_CLASS, SITE / "namespacepoolbook_1_1jdk.html", *prose]
        for page in (each for each in pages if "-player-" not in each.name):
            with self.subTest(page.name):
                self.open(page)
                self.page.evaluate(
                    "document.querySelectorAll('details').forEach(d => d.open = true)"
                )
                self.assert_no_sideways_scroll()
                self.assert_no_sideways_scroll("#doc-content")

    def test_no_page_names_the_folder_that_it_was_built_in(self):
        files = [*SITE.rglob("*.html"), *SITE.rglob("*.js")]
        self.assertIn(A_CLASS, files)
        self.assertEqual([each.name for each in files if f"{ROOT}/" in each.read_text()], [])
