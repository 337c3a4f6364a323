"""What a reader can do in the lab, from disk."""

import shlex

from lab import LabTest
from playwright.sync_api import expect

# The engine's worker is made from a Blob. In this one, its memory cannot grow.
WITH_LITTLE_MEMORY = """() => {
  const first = "WebAssembly.Memory.prototype.grow = () => { throw new RangeError(); };";
  window.Blob = class extends Blob {
    constructor(parts, options) { super(options ? [first, ...parts] : parts, options); }
  };
}"""


class TrySettingsTest(LabTest):
    def tasks(self, pool, kind):
        return self.page.locator(f"[data-pool='{pool}'] .slot.{kind}").all_inner_texts()

    def test_each_pool_decides_as_the_program_says(self):
        self.open_lab("use=try")
        self.fill("Core", "1")
        self.fill("Max", "2")
        self.fill("Queue", "1")
        flags = ("--core", "1", "--max", "2", "--queue", "1", "--tasks", "4")
        native = self.json("compare", *flags, "--pools", "jdk,tomcat,dubbo-eager")["pools"]
        for task in range(4):
            self.press("Submit a task")
            for pool in native:
                step, card = pool["decisions"][task], f"[data-pool='{pool['pool']}'] .verdict"
                for words in (step["outcome"].replace("_", " "), step["rule"], step["reason"]):
                    self.shows(card, words)
        self.assertEqual(
            (self.tasks("jdk", "running"), self.tasks("jdk", "queued")), (["1", "3"], ["2"])
        )

    def test_keys_that_come_faster_than_answers_all_count(self):
        self.open_lab("use=try&core=1&max=2&queue=1&pools=jdk")
        self.keys("sssxff")
        self.assertEqual(self.tasks("jdk", "idle"), ["idle", "idle"])
        self.keys("t")
        self.assertEqual(self.tasks("jdk", "idle"), ["idle"])
        self.press("Shut down")
        self.shows(".pool .state", "terminated, 3 done")
        self.keys("uu")
        self.assertEqual(self.tasks("jdk", "idle"), ["idle", "idle"])

    def test_a_prediction_comes_before_the_answer_and_is_scored(self):
        self.open_lab("use=try&pools=jdk,tomcat@11")
        self.page.get_by_label("Predict first").check()
        self.settle()
        self.press("Submit a task")
        self.assertEqual(self.tasks("jdk", "running"), [])
        self.page.keyboard.press("Enter")  # Each question takes the focus, on "new thread".
        self.page.keyboard.press("Enter")
        self.shows("#try-score", "1 of 2")
        self.shows("[data-pool='tomcat@11']", "you said new thread")
        self.page.reload()
        self.shows("#try-score", "1 of 2")

    def test_a_setting_past_the_limit_is_refused_and_the_place_is_kept(self):
        self.open_lab("use=try&steps=submit")
        before = self.page.url
        self.fill("Core", "5000")
        self.shows("#problem", "core must be a whole number from 0 to 50, not '5000'")
        self.assertEqual((self.page.url, self.tasks("jdk", "running")), (before, ["1"]))

    def test_no_step_is_taken_while_the_form_shows_refused_settings(self):
        self.open_lab("use=try")
        self.fill("Core", "5")
        self.press("Submit a task")
        self.shows("#problem", "(5) must not be above max (4)")
        self.assertEqual(self.tasks("jdk", "running"), [])
        self.fill("Max", "6")
        self.press("Submit a task")
        self.shows("[data-pool=jdk]", "Threads 1 (core 5, max 6)")

    def test_a_late_answer_leaves_what_was_typed_since(self):
        self.open_lab("use=try")
        with self.slow_engine():
            for label, value in {"Core": "3", "Max": "9", "Queue": "77"}.items():
                self.type_over(label, value)
        expect(self.field("Queue")).to_have_value("77")
        self.page.keyboard.press("Tab")
        self.shows("[data-pool=jdk]", "(core 3, max 9)")
        self.shows("[data-pool=jdk]", "0 of 77")

    def test_a_quick_submit_does_not_give_the_prediction_away(self):
        self.open_lab("use=try&pools=jdk")
        with self.slow_engine():
            self.page.get_by_label("Predict first").check()
            self.page.keyboard.type("s")
        self.shows(".question", "with task 1?")
        self.assertEqual(self.tasks("jdk", "running"), [])

    def test_the_downloaded_scenario_replays_natively(self):
        self.open_lab("use=try&steps=submit,submit,submit,finish,idle")
        self.press("Share")
        link = self.page.get_by_role("link", name="Download tomcat-11.toml")
        text = link.evaluate("link => decodeURIComponent(link.href.replace(/^.*?,/, ''))")
        report = self.json("run", self.file(text))
        self.assertEqual(report["failures"], 0)
        self.assertEqual(report["pools"][0]["end"]["running"], [2, 3])


class SchedulerTest(LabTest):
    def test_a_reader_can_strand_a_task_by_following_the_hints(self):
        self.open_lab("use=race&race=stale-pool-size")
        self.press("Hint", "Hint")
        self.shows("#race-hints", "fire the idle worker's timeout")
        for _ in range(20):
            if "linked_blocking_queue" in self.page.inner_text("[data-thread=submitter]"):
                break
            self.press("Step: submitter")
        self.press("Time out: tomcat-exec-2", "Run: tomcat-exec-2", "Run: submitter")
        self.shows("#race-ending", "You broke it. In the end, the pool is running, with 1 of max 3")
        self.shows("#race-last", "submitter: task 3 is accepted")
        self.shows("#race-viewer", "task 3 is accepted")
        command = shlex.split(self.shared("Command"))
        self.assertIn("running [1] and queued [3]", self.output(*command[1:], status=1))
        self.press("Undo", "Undo", "Undo", "Let it finish")
        self.shows("#race-ending", "The pool held.")

    def test_show_me_wins_and_on_the_hardened_pool_says_what_it_covered(self):
        self.open_lab("use=race&race=stale-pool-size")
        self.press("Show me")
        self.shows("#race-found", "breaks it, with 1 preemption")
        self.settle()
        while "next=" in self.page.url:
            self.keys("n")
        self.shows("#race-ending", "You broke it.")
        self.press("Now try the hardened pool", "Show me")
        native = self.json(
            "explore", "stale-pool-size", "--pool", "hardened", "--bound", "unbounded"
        )
        self.shows("#race-found", "This level cannot be won.")
        self.shows(
            "#race-found", f"That took {native['coverage']['schedules_at_bound']} schedules."
        )

    def test_show_me_is_about_the_pool_that_was_just_chosen(self):
        self.open_lab("use=race&race=stale-pool-size")
        with self.slow_engine():
            self.page.locator("#race-pool").select_option("hardened")
            self.button("Show me").click()
        self.shows("#race-found", "This level cannot be won.")

    def test_a_bounded_search_does_not_claim_more(self):
        self.open_lab("use=race&race=last-slot")
        self.press("Show me")
        self.shows("#race-found", "It cannot be won with up to 2 preemptions.")
        self.shows("#race-found", "It says nothing of a schedule with more.")

    def test_a_long_search_shows_progress_leaves_the_page_alive_and_can_be_cancelled(self):
        self.open_lab("use=race&race=four-ways-to-end&pool=dubbo@3.3")
        self.press("Show me")
        self.shows("#race-progress", "schedules so far")
        self.press("Step: io")
        self.shows("#race-moves", "io")
        self.press("Cancel")
        self.shows("#race-found", "cancelled")
        expect(self.page.locator("#race-searching")).to_be_hidden()


class PasteTest(LabTest):
    def paste(self, text):
        self.page.locator("[name=text]").fill(text)
        self.press("Explain")

    def test_the_answer_is_the_programs_and_the_text_goes_nowhere(self):
        name = "<img src=x onerror=alert(1)>secret"
        text = f"<Executor name='{name.replace('<', '&lt;')}' maxThreads='150'/>"
        self.open_lab("use=explain")
        self.paste(text)
        self.shows("#explain-answer", name)
        native = self.output("explain", "-", stdin=text.encode()).replace("stdin", "input")
        self.assertEqual(self.page.locator("#explain-answer").text_content(), native)
        self.assertEqual(self.page.locator("img").count(), 0)
        kept = self.page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")
        self.assertNotIn("secret", self.page.url + self.shared("Link") + kept)

    def test_each_example_has_an_answer_and_other_text_a_message(self):
        self.open_lab("use=explain")
        for example, words in {
            "Spring Boot": "64",
            "Tomcat": "150",
            "Java": "32",
            "A log": "100",
        }.items():
            self.press(example)
            self.shows("#explain-answer", words)
        self.paste("<Executor maxThreads='1")
        expect(
            self.page.locator("#problem, #explain-answer").filter(has_text="input:1")
        ).to_have_count(1)

    def test_an_engine_that_aborts_is_reported_and_replaced(self):
        self.open_lab("use=explain")
        self.page.evaluate(WITH_LITTLE_MEMORY)
        self.page.evaluate("explainExample('x'.repeat(MOST_PASTED_CHARACTERS))")
        self.shows("#problem", "The lab itself has failed")
        self.shows("#problem", "Aborted")
        self.press("Tomcat")
        self.shows("#explain-answer", "150")
        expect(self.page.locator("#problem")).to_be_empty()
        self.problems[:] = [each for each in self.problems if not each.startswith("console:")]


class LoadTest(LabTest):
    def test_a_pool_that_a_link_names_without_its_version_stays_chosen(self):
        self.open_lab("use=load&pools=jdk,tomcat&seconds=1&spike=0")
        self.fill("Max", "12")
        expect(self.page.locator("#load-table tbody tr")).to_have_count(2)

    def test_the_spike_is_charted_for_each_pool(self):
        self.open_lab("use=load&per_second=10&seconds=2&spike=100&spike_at=1")
        rows = self.page.locator("#load-table tbody tr")
        expect(rows).to_have_count(2)
        expect(self.page.locator("#load-charts .line")).to_have_count(6)
        threads = self.page.get_by_role("img", name="Threads:")
        expect(threads).to_have_attribute(
            "aria-label", "Threads: JDK reaches 10, Tomcat 11 reaches 22"
        )
        self.fill("Max", "12")
        expect(threads).to_have_attribute(
            "aria-label", "Threads: JDK reaches 10, Tomcat 11 reaches 12"
        )
        self.fill("Spike of tasks", "10000")
        self.shows("#problem", "from 1 to 10000 tasks, not 10020")
