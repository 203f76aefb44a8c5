import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtGui import QFontDatabase

from nbgui.core.actions.testing import run_test
from nbgui.core.foreword import Foreword
from nbgui.core.reports.page.blocks import Paragraph
from nbgui.core.reports.page.report import make_report
from nbgui.core.steps.columns import Rename
from nbgui.gui.report.pdf.pages import paginate, save_pdf
from nbgui.gui.report.pdf.pieces import Piece
from tests.reporting import passengers, report_of, setup_of
from tests.tables import sample, table

needs_poppler = pytest.mark.skipif(shutil.which("pdftotext") is None, reason="needs poppler's pdftotext")


def pages_of(report, folder):
    save_pdf(report, folder / "report.pdf")
    assert b"/Subtype /Image" not in (folder / "report.pdf").read_bytes()
    done = subprocess.run(
        ["pdftotext", "-layout", folder / "report.pdf", "-"], capture_output=True, check=True
    )
    assert not done.stderr
    pages = done.stdout.decode().split("\f")[:-1]
    return [[" ".join(line.split()) for line in page.splitlines() if line.strip()] for page in pages]


def test_a_heading_moves_on_with_what_it_leads():
    text, heading, picture = Piece(60, print), Piece(10, print, leads=True), Piece(40, print)
    assert paginate([text, heading, picture, picture], 100) == [[text], [heading, picture, picture]]


def test_what_cannot_stay_together_still_fits_its_pages():
    pages = paginate([Piece(30, print, leads=True)] * 10, 100)
    assert sum(map(len, pages)) == 10 and max(map(len, pages)) <= 3


@needs_poppler
@pytest.mark.parametrize("name", ["diabetes", "soybean"])
def test_pages_are_numbered_and_none_ends_in_a_heading(name, tmp_path):
    steps = [Rename(0, f"name {number} " * 30) for number in range(40)]
    report = report_of(setup_of(sample(name), steps), individuals=True)
    pages, sections = pages_of(report, tmp_path), [s for s in report.sections if s.printable]
    titles = [section.title for section in sections]
    subheadings = [
        b.text for s in sections for b in s.blocks if isinstance(b, Paragraph) and b.role == "subheading"
    ]
    assert [line for page in pages for line in page if line in [*titles, "Try a case"]] == titles
    for number, page in enumerate(pages, start=1):
        assert page[-1].endswith(f"Page {number} of {len(pages)}")
        assert page[-2] not in titles + subheadings


@needs_poppler
def test_names_can_be_copied_from_sentences_and_pictures(tmp_path):
    japanese = QFontDatabase.families(QFontDatabase.WritingSystem.Japanese)
    names = ["<=50K", "</script>", "R&D", *["日本の身長"] * bool(japanese)]
    report = report_of(setup_of(table(names * 10, x=np.arange(10 * len(names)) % len(names) // 2)))
    first = pages_of(report, tmp_path)[0]
    assert all(any(line.startswith(f"{name} 10 (") for line in first) for name in names)
    assert any("Always answering “</script>”" in line for line in first)


@needs_poppler
def test_a_long_conclusion_runs_over_the_pages_whole(tmp_path):
    words = [f"word{number}" for number in range(1200)]
    report = make_report(
        run_test(setup_of(passengers())), fresh=True, foreword=Foreword("Mine", " ".join(words))
    )
    pages = pages_of(report, tmp_path)
    assert pages[0][1:3] == ["Mine", "The author’s conclusion"] and "word0" in pages[0][3]
    assert [word for page in pages for word in " ".join(page).split() if word in words] == words
