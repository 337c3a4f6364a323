"""For each assignment, the solution and the untouched starter, with a few answers in between."""

import re

from support import NAMES, ROOT, ClassroomTest, edit, failed, feedback


class MarksTest(ClassroomTest):
    def test_the_solution_gets_full_marks_and_the_starter_none(self):
        for name in NAMES:
            with self.subTest(name):
                starter, key = self.starter_and_key(name)
                solved = self.grade(name, key)
                self.assertEqual((solved["score"], failed(solved)), (100, set()))
                untouched = self.grade(name, starter)
                self.assertEqual(untouched["score"], 0)
                self.assertEqual(len(failed(untouched)), len(untouched["tests"]))

    def test_predict_gives_two_points_an_answer_however_the_file_is_saved(self):
        _, key = self.starter_and_key("predict")
        text = re.sub(r"A1: \w+", "A1: rejected", (key / "answers.txt").read_text())
        text = "My answers\n" + text.upper().replace(": NEW", " = New thread") + "B2: idle\n"
        (key / "answers.txt").write_text(text, "utf-8-sig", newline="\r\n")
        results = self.grade("predict", key)
        self.assertEqual(results["score"], 96)
        self.assertTrue(feedback(results, "format").endswith(": B2"))
        self.assertEqual(results["tests"][1]["visibility"], "after_due_date")

    def test_work_from_another_variant_gets_a_warning(self):
        _, key = self.starter_and_key("predict")
        self.assertNotIn("WARNING", self.grade("predict", key)["output"])
        results = self.grade("predict", key, "--secret=another")
        self.assertLess(results["score"], 70)
        self.assertIn("WARNING", results["output"])

    def test_executor_with_no_compare_and_set_and_no_lock(self):
        results = self.grade_edited(
            "executor",
            "execute.cpp",
            ("!ctl_.compareAndSet(ctl, ctl + 1)", "(ctl_.addAndGet(1), false)"),
            ("const LockGuard guard(mainLock_);", ""),
        )
        self.assertEqual(failed(results), {"last-slot", "shutdown-race", "no-data-race"})
        self.assertRegex(feedback(results, "last-slot"), r"(?s)read ctl.*build/checks last-slot")
        self.assertIn("no data race", feedback(results, "no-data-race"))

    def test_eager_gives_nothing_for_the_public_reference_or_a_classmates_rule(self):
        starter, key = self.starter_and_key("eager")
        tomcat = ROOT / "reference/poolbook/tomcat"
        names = ["task_thread", "task_queue", "thread_pool_executor"]
        files = [tomcat / f"{name}.{kind}" for kind in ("hpp", "cpp") for name in names]
        source = re.sub(r'#include ".*/tomcat/.*', "", "".join(file.read_text() for file in files))
        (starter / "eager.cpp").write_text(source + (starter / "eager.cpp").read_text())
        edit(
            starter / "eager.cpp",
            (
                'throw kit::NotWritten("makeEagerPool");',
                "return jdk::makePool<poolbook::tomcat::ThreadPoolExecutor>("
                "{.corePoolSize = sizes.core, .maximumPoolSize = sizes.max,"
                " .workQueue = std::make_shared<poolbook::tomcat::TaskQueue>(sizes.queue)});",
            ),
        )
        for results in (self.grade("eager", starter), self.grade("eager", key, student="s2")):
            self.assertEqual(results["score"], 0)
            self.assertIn("Broken rule", feedback(results, "grows"))

    def test_find_the_race_with_a_schedule_but_no_fix(self):
        starter, key = self.starter_and_key("find-the-race")
        schedule = (key / "schedule.txt").read_text().upper().replace("\n", "\r\n\r\n")
        (starter / "schedule.txt").write_text(schedule, "utf-8-sig", newline="")
        self.assertEqual(self.grade("find-the-race", starter)["score"], 35)

    def test_find_the_race_whose_bug_is_beyond_the_short_search_under_tsan(self):
        starter, key = self.starter_and_key("find-the-race", student="5")
        self.assertIn("leaves the count later", (key / "explanation.md").read_text())
        self.assertEqual(self.grade("find-the-race", key, student="5")["score"], 100)
        (starter / "schedule.txt").write_text((key / "schedule.txt").read_text())
        self.assertEqual(self.grade("find-the-race", starter, student="5")["score"], 35)
