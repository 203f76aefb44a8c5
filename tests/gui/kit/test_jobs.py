import threading
import time

from PySide6.QtWidgets import QLabel

from nbgui.core.errors import UserError
from nbgui.gui.widgets.job_view import JobView


def endless(progress):
    while True:
        progress(0.5)
        time.sleep(0.002)


def raising(error):
    def work(progress):
        raise error

    return work


def test_work_runs_in_a_worker_and_calls_back_on_the_windows_thread(qtbot, jobs):
    seen = []
    jobs.submit("a", lambda _: threading.get_ident(), lambda ran: seen.extend([ran, threading.get_ident()]))
    qtbot.waitUntil(lambda: jobs.idle)
    assert seen[0] != seen[1] == threading.get_ident()


def test_a_replaced_jobs_late_result_is_dropped(qtbot, jobs):
    seen, ran = [], threading.Event()
    jobs.submit("a", lambda _: ran.set(), seen.append)
    ran.wait()
    jobs.submit("a", lambda _: "new", seen.append)
    qtbot.waitUntil(lambda: jobs.idle)
    assert seen == ["new"]


def test_quiet_jobs_neither_wait_for_labelled_ones_nor_answer_to_stop(qtbot, jobs):
    seen, activity = [], []
    jobs.activity.connect(activity.append)
    for key in range(5):
        jobs.submit(key, endless, seen.append, label="Running", stopped=lambda: seen.append("stopped"))
    jobs.submit("slow view", endless, seen.append)
    jobs.submit("view", lambda _: "drawn", seen.append)
    qtbot.waitUntil(lambda: seen == ["drawn"])
    jobs.stop()
    assert seen == ["drawn", *["stopped"] * 5]
    assert jobs.running("slow view")
    assert (activity[0].label, activity[-1]) == ("Running", None)


def test_each_kind_of_failure_goes_its_own_way(qtbot, jobs):
    handled, problems, crashes = [], [], []
    jobs.problem.connect(problems.append)
    jobs.crashed.connect(crashes.append)
    jobs.submit(1, raising(UserError("No rows.")), print, failed=handled.append)
    jobs.submit(2, raising(MemoryError()), print)
    jobs.submit(3, raising(KeyError()), print)
    qtbot.waitUntil(lambda: jobs.idle)
    assert [str(error) for error in handled] == ["No rows."]
    assert ["memory" in str(error) for error in problems] == [True]
    assert [type(error) for error in crashes] == [KeyError]


def test_shutdown_ends_the_threads_in_mid_job(jobs):
    before = set(threading.enumerate())
    jobs.submit("a", endless, print, label="Running")
    jobs.shutdown()
    assert jobs.idle
    assert set(threading.enumerate()) <= before


class Echo(JobView):
    words = "first"

    def work(self):
        words = self.words
        return (lambda _: words) if words else raising(UserError("Nothing to say."))

    def draw(self, outcome):
        self.content.setText(outcome)


def test_a_view_works_only_in_sight_and_explains_its_failures(qtbot, jobs):
    view = Echo(jobs, QLabel())
    qtbot.addWidget(view)
    view.invalidate()
    assert jobs.idle
    view.show()
    view.words = "second"
    view.follow()
    qtbot.waitUntil(lambda: jobs.idle)
    assert view.content.text() == "second"
    view.words = ""
    view.invalidate()
    qtbot.waitUntil(lambda: jobs.idle)
    assert not view.content.isVisible()
    assert view.empty.text == "Nothing to say."
