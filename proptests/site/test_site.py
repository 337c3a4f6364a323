"""The built site, as a reader meets it."""

import re

from browser import CHAPTERS, DESKTOP, IN_FIREFOX, PHONE, SITE, BrowserTest, chapter_with, page_of
from playwright.sync_api import expect

WHITE = "rgb(255, 255, 255)"


def title_of(chapter):
    return re.search(r"^# (.*)", chapter.read_text(), re.MULTILINE)[1].replace("`", "")


class SiteTest(BrowserTest):
    def test_the_front_page_shows_each_reader_a_start_on_its_first_screen(self):
        self.open(SITE / "index.html")
        for size in (DESKTOP, PHONE):
            self.page.set_viewport_size(size)
            for start in ("Learn", "Troubleshoot", "Teach", "Port it"):
                expect(self.page.locator(".starts li", has_text=start)).to_be_in_viewport(ratio=1)

    def test_the_contents_number_the_chapters_once_and_in_order(self):
        self.open(page_of(CHAPTERS[2]))
        chapters = self.page.locator("#contents a[href$='.html']").filter(
            has_text=re.compile(r"^\d")
        )
        expect(chapters).to_have_text([title_of(chapter) for chapter in CHAPTERS])
        expect(self.page.locator("h1")).to_have_text(re.compile(r"^3\. \D"))
        expect(self.page.locator("[aria-current]")).to_have_text(title_of(CHAPTERS[2]))

    def test_an_excerpt_leads_to_its_lines_and_its_api_and_both_lead_back(self):
        chapter = chapter_with("tomcat/task_queue.cpp#offer")
        self.open(chapter)
        label = self.page.locator(".excerpt", has_text="tomcat::TaskQueue::offer")
        shown = label.locator("+ * code").text_content()
        label.get_by_role("link", name="reference/poolbook/tomcat/task_queue.cpp").click()
        self.arrive_at("task_queue-cpp")
        first, last = map(int, re.findall(r"L(\d+)", self.page.url.partition("#")[2]))
        lines = self.page.locator(".listing code").text_content().splitlines()[first - 1 : last]
        self.assertEqual([line.rstrip() for line in lines], shown.splitlines())
        band, number = self.page.locator(":target"), self.page.locator(f"#L{first}")
        expect(band).to_be_in_viewport()
        self.assertAlmostEqual(band.bounding_box()["y"], number.bounding_box()["y"], delta=4)
        self.page.locator(f".explained a[href^='{chapter.name}']").click()
        self.arrive_at(chapter.name)
        label.get_by_role("link", name="tomcat::TaskQueue::offer").click()
        self.arrive_at("classpoolbook_1_1tomcat_1_1TaskQueue.html#")
        expect(self.page.locator(":target + h3")).to_have_text("offer()")
        expect(self.page.locator("main")).to_contain_text(
            "org.apache.tomcat.util.threads.TaskQueue"
        )
        expect(self.page.locator(f".explained a[href^='{chapter.name}']")).to_be_attached()

    def test_back_and_reload_keep_the_place_and_the_open_answers(self):
        self.open(page_of(CHAPTERS[2]))
        for summary in self.page.locator("summary").all()[:2]:
            summary.click()
        self.page.wait_for_function("history.state?.open.length === 2")
        link = self.page.locator(".excerpt a").last
        link.evaluate("link => link.scrollIntoView({block: 'center'})")
        in_place = f"Math.abs(scrollY - {self.page.evaluate('scrollY')}) < 2 && scrollY > 1000"
        link.click()
        self.arrive_at("class|source-")
        for go in (self.page.go_back, self.page.reload):
            go()
            self.page.wait_for_function(in_place)
            expect(self.page.locator("details[open]")).to_have_count(2)

    def test_keys_scroll_and_turn_the_page(self):
        # One key for each visit, so that none is pressed while the page is still gliding.
        for key in ("Space", "PageDown"):
            for page in (SITE / "namespacepoolbook_1_1jdk.html", page_of(CHAPTERS[1])):
                self.open(page)
                self.assertEqual(self.page.evaluate("scrollY"), 0)
                self.page.keyboard.press(key)
                self.page.wait_for_function("scrollY > 0.75 * innerHeight")
        self.page.keyboard.press("ArrowRight")
        self.arrive_at(page_of(CHAPTERS[2]).name)

    def test_the_keyboard_skips_to_the_text_and_opens_an_answer(self):
        self.open(chapter_with("<details>"))
        answer = self.page.locator("details > summary + *").first
        expect(answer).to_be_hidden()
        self.page.keyboard.press("Tab")
        expect(self.page.get_by_role("link", name="Skip to the text")).to_be_in_viewport()
        self.page.keyboard.press("Enter")
        for _ in range(30):  # Fewer than the contents have links.
            self.page.keyboard.press("Tab")
            if self.page.evaluate("document.activeElement.matches('summary')"):
                break
        self.page.keyboard.press("Enter")
        expect(answer).to_be_visible()

    def test_the_contents_open_and_close_by_keyboard_on_a_phone(self):
        self.page.set_viewport_size(PHONE)
        self.open(page_of(CHAPTERS[0]))
        contents = self.page.locator("#contents")
        expect(contents).to_be_hidden()
        for key in ("Tab", "Tab", "Enter"):
            self.page.keyboard.press(key)
        expect(contents.locator("[aria-current]")).to_be_in_viewport()
        self.page.keyboard.press("Escape")
        expect(contents).to_be_hidden()
        self.page.keyboard.press("Enter")
        contents.get_by_role("link", name=title_of(CHAPTERS[1])).press("Enter")
        self.arrive_at(page_of(CHAPTERS[1]).name)

    def test_a_player_works_inside_its_chapter_and_on_its_own_page(self):
        self.open(chapter_with("<!-- player:"))
        self.page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        figure = self.page.locator("figure.player").first
        figure.scroll_into_view_if_needed()
        player = figure.frame_locator("iframe")
        expect(player.get_by_role("slider")).to_have_value("0")
        player.get_by_role("button", name="Step").click()
        self.page.keyboard.press("ArrowRight")  # It steps, and does not turn the page.
        expect(player.get_by_role("slider")).to_have_value("2")
        figure.get_by_role("link").click()
        self.arrive_at("-player-")

    def test_one_page_holds_the_whole_book_with_its_code_and_answers(self):
        self.open(SITE / "print.html")
        titles = self.page.locator("h1").all_text_contents()
        shown = self.page.locator("code.language-cpp").all_text_contents()
        for chapter in CHAPTERS:
            self.assertIn(title_of(chapter), titles)
            for block in re.findall(r"(?ms)^```cpp\n(.*?)^```", chapter.read_text()):
                self.assertIn(block, shown)
        answers = sum(chapter.read_text().count("<details>") for chapter in CHAPTERS)
        self.assertGreaterEqual(self.page.locator("details[open]").count(), answers)
        expect(self.page.locator("details:not([open])")).to_have_count(0)
        if not IN_FIREFOX:  # Playwright cannot make it lay a page out for paper.
            self.page.set_viewport_size({"width": 680, "height": 960})
            self.page.emulate_media(media="print")
            self.assert_no_sideways_scroll()

    def test_the_theme_follows_the_system_until_it_is_switched_and_then_stays(self):
        self.open(SITE / "index.html")
        body = self.page.locator("body")
        if not IN_FIREFOX:  # Playwright cannot change its system's theme.
            self.page.emulate_media(color_scheme="dark")
            expect(body).not_to_have_css("background-color", WHITE)
            self.page.emulate_media(color_scheme="light")
        expect(body).to_have_css("background-color", WHITE)
        self.page.get_by_role("button", name="Dark theme").press("Enter")
        self.page.get_by_role("link", name="The API").click()
        self.arrive_at("namespacepoolbook")
        expect(body).not_to_have_css("background-color", WHITE)

    def test_a_link_into_the_released_site_keeps_its_section(self):
        for old, anchor, heading in [
            ("index.html", "#limits", "Limits"),
            ("manual.html", "", "Manual"),
            ("docs-java-mapping.html", "#quirks-and-races-kept-on-purpose", "Quirks and races"),
            ("tomcat_2task__queue_8hpp_source.html", "", "task_queue.hpp"),
        ]:
            self.open(SITE / old, anchor)
            expect(self.page.get_by_role("heading", name=heading)).to_be_in_viewport()
