"""nbgui report: write a report as HTML or PDF."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from nbgui.cli.model import add_model_arguments, add_test_arguments, load_work
from nbgui.cli.reading import notify
from nbgui.core.actions.testing import run_test
from nbgui.core.reports.page.blocks import Report
from nbgui.core.reports.page.report import make_report
from nbgui.core.reports.page.templates import save_html


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Test a model and write a report for people who do not program. Defaults are in brackets."
    )
    add_model_arguments(parser)
    add_test_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=_output, required=True, metavar="OUT", help="an .html or .pdf file"
    )
    parser.add_argument(
        "--title", metavar="TEXT", help="the report's heading (a project's, or what is predicted)"
    )
    parser.add_argument(
        "--conclusion", metavar="TEXT", help="your own words, which open the report (a project's)"
    )
    parser.add_argument(
        "--include-rows",
        action="store_true",
        help="list the most confident mistakes, and show identifiers and single values (off)",
    )


def run(args: argparse.Namespace) -> None:
    work = load_work(args)
    given = {name: text for name in ("title", "conclusion") if (text := getattr(args, name)) is not None}
    tested, foreword = run_test(work.setup), replace(work.foreword, **given)
    notify(tested.notices)
    report = make_report(tested, fresh=True, individuals=args.include_rows, foreword=foreword)
    (_save_pdf if args.output.suffix.lower() == ".pdf" else save_html)(report, args.output)


def _output(text: str) -> Path:
    if Path(text).suffix.lower() not in (".html", ".htm", ".pdf"):
        raise argparse.ArgumentTypeError("give a name that ends in .html or .pdf")
    return Path(text)


def _save_pdf(report: Report, path: Path) -> None:
    from PySide6.QtGui import QGuiApplication

    from nbgui.gui.report.pdf.pages import save_pdf

    # Fonts need an application. Windows and macOS find theirs only on the native platform.
    platform = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
    if QGuiApplication.instance() is None:
        QGuiApplication(["nbgui", *platform])
    save_pdf(report, path)
