"""A run as plain text, in the layout that Weka's users know."""

import math
import unicodedata
from string import ascii_lowercase

from nbgui.core.arrays import ratio
from nbgui.core.bayes.model import Model
from nbgui.core.evaluation.alone import best_alone
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.metrics import Metrics
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import UNDEFINED, fixed, short
from nbgui.core.reports.figures import CLASS_COLUMNS, class_figures
from nbgui.core.reports.model_table import TermLines, term_sections
from nbgui.core.reports.naming import option_words, plan_in_full
from nbgui.core.reports.verdict import verdict
from nbgui.core.work import Progress, silent, stage

MOST_ATTRIBUTES_LISTED = 100
# The model's part stops at about this many figures, and an attribute's at this many labels.
MOST_FIGURES = 200_000
MOST_LABELS = 500
# Longer names stick out, so that one of them does not widen every line.
WIDEST_COLUMN = 40
SUMMARY = "Summary"
HEADINGS = {
    Method.CROSS_VALIDATION: "Stratified cross-validation",
    Method.SPLIT: "Evaluation on test split",
    Method.TRAINING_SET: "Evaluation on training set",
    Method.TEST_FILE: "Evaluation on test set",
}


def run_text(run: Run, model: Model, progress: Progress = silent) -> str:
    """`run` holds a Result, and `model` is its setup trained on all rows."""
    result = run.result
    said = verdict(result, best_alone(result, stage(progress, 0, 0)), run.doubted)
    labels = [_one_line(label) for label in result.training.class_labels]
    warnings = [f"Warning: {_one_line(sentence)}" for sentence in run.sentences(grave=True)]
    parts = {
        "Run information": _run_information(run),
        "Classifier model (full training set)": _model(model, labels, stage(progress, 0, 0.7)),
        HEADINGS[result.plan.method]: [
            said.headline,
            said.detail,
            *warnings,
            *said.cautions,
            *said.remarks,
            *said.notes,
        ],
        SUMMARY: _summary(result),
        "Detailed Accuracy By Class": _by_class(result.metrics, labels),
        "Confusion Matrix": _matrix(result.metrics, labels, stage(progress, 0.7, 1)),
    }
    return "\n".join(f"=== {title} ===\n\n" + "\n".join(lines) + "\n" for title, lines in parts.items())


def _run_information(run: Run) -> list[str]:
    setup, training = run.setup, run.setup.prepared.training
    names = [a.name for a in training.table.attributes if not a.left_out]
    entries = {
        "Scheme:": [", ".join(["Naive Bayes", *option_words(setup.options)])],
        "Relation:": [training.table.name],
        "Instances:": [str(training.table.row_count)],
        "Attributes:": [str(len(names)), *(names if len(names) <= MOST_ATTRIBUTES_LISTED else [])],
        "Class:": [training.class_attribute.name],
        "Steps:": [description for _, description in setup.prepared.applied],
        "Test mode:": [plan_in_full(setup.plan)],
        "Notes:": run.sentences(grave=False),
    }
    return [
        f"{'' if place else title:14}{_one_line(line)}"
        for title, lines in entries.items()
        for place, line in enumerate(lines)
    ]


def _one_line(text: str) -> str:
    text = text if text.isprintable() else short(text, len(text))
    # Figures that follow Hebrew or Arabic would otherwise be shown in reverse order.
    reverses = not text.isascii() and any(unicodedata.bidirectional(mark) in ("R", "AL") for mark in text)
    return text + "\N{LEFT-TO-RIGHT MARK}" * reverses


def aligned(rows: list[list[str]], gap: int = 1) -> list[str]:
    """The first cell of each row to the left and the rest to the right. A row of one cell is a heading."""
    full = [row for row in rows if len(row) > 1]
    widths = [min(max(map(places_taken, column)), WIDEST_COLUMN) for column in zip(*full, strict=True)]

    def line(first: str, *cells: str) -> str:
        pairs = zip(cells, widths[1:], strict=False)
        rest = "".join(" " * (gap + max(width - places_taken(cell), 0)) + cell for cell, width in pairs)
        return (first + " " * (widths[0] - places_taken(first)) + rest).rstrip()

    return [line(*row) for row in rows]


def places_taken(text: str) -> int:
    """In a fixed-width font, where Japanese takes two places a character."""
    if text.isascii():
        return len(text)
    seen = (mark for mark in text if unicodedata.category(mark) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(mark) in "WF") for mark in seen)


def _figure(value: float, decimals: int = 4) -> str:
    """Without trailing zeros, and with an exponent where so many decimals would say nothing."""
    if not math.isfinite(value):
        return UNDEFINED
    if value and not 10**-decimals <= abs(value) < 1e15:
        return f"{value:.4g}"
    return fixed(value, decimals).rstrip("0").rstrip(".")


def _model(model: Model, labels: list[str], progress: Progress) -> list[str]:
    head = [["Attribute", *labels], ["", *(f"({prior + 1e-12:.2f})" for prior in model.priors)]]
    rows, sections = list(head), term_sections(model, stage(progress, 0, 0.3))
    for done, section in enumerate(sections):
        progress(0.3 + 0.7 * done / len(sections))
        if len(rows) * len(labels) > MOST_FIGURES:
            rows.append([f"… and {len(sections) - done:,} more attributes"])
            break
        rows += [[_one_line(section.name)], *_section_rows(section), [""]]
    lines = aligned(rows, gap=2)
    lines.insert(len(head), "=" * places_taken(lines[0]))
    return ["Naive Bayes Classifier", "", *lines[: -1 if rows[-1] == [""] else None]]


def _section_rows(section: TermLines) -> list[list[str]]:
    def row(line: int) -> list[str]:
        cells = [_figure(value) for value in section.values[line].tolist()]
        if section.raw is not None:
            cells = [f"{cell}.0" if cell.isdecimal() else cell for cell in cells]
        return [f"  {_one_line(section.lines[line])}", *cells]

    count = len(section.lines)
    most = min(MOST_LABELS, MOST_FIGURES // section.values.shape[1])
    if count <= most + 1:
        return [row(line) for line in range(count)]
    return [*map(row, range(most)), [f"  … and {count - most - 1:,} more labels"], row(count - 1)]


def _summary(result: Result) -> list[str]:
    def at_point(value: float) -> str:
        whole, point, rest = _figure(round(value, 4)).partition(".")
        return f"{whole:>8}{point + rest:5}"

    metrics = result.metrics

    def with_share(count: float) -> str:
        return f"{at_point(count)}    {at_point(100 * float(ratio(count, metrics.total)))} %"

    rows = {
        "Correctly Classified Instances": with_share(metrics.correct),
        "Incorrectly Classified Instances": with_share(metrics.total - metrics.correct),
        "Kappa statistic": at_point(metrics.kappa),
        "Mean absolute error": at_point(metrics.mean_absolute_error),
        "Root mean squared error": at_point(metrics.root_mean_squared_error),
        "Relative absolute error": f"{at_point(100 * metrics.relative_absolute_error)} %",
        "Root relative squared error": f"{at_point(100 * metrics.root_relative_squared_error)} %",
        "Total Number of Instances": at_point(metrics.total),
    }
    if unknown := int((result.predictions.actual < 0).sum()) // result.plan.rounds:
        rows["Ignored Class Unknown Instances"] = at_point(unknown)
    return [f"{title:34}{value}".rstrip() for title, value in rows.items()]


def _by_class(metrics: Metrics, labels: list[str]) -> list[str]:
    headings = [heading for heading, _, _ in CLASS_COLUMNS]

    def line(start: str, cells: list[str], end: str) -> str:
        padded = (cell.ljust(max(len(h) + 2, 9)) for cell, h in zip(cells, headings, strict=True))
        return f"{start:17}{''.join(padded)}{end}".rstrip()

    *classes, average = ([fixed(value) for value in row] for row in class_figures(metrics).tolist())
    return [
        line("", headings, "Class"),
        *(line("", cells, label) for cells, label in zip(classes, labels, strict=True)),
        line("Weighted Avg.", average, ""),
    ]


def _matrix(metrics: Metrics, labels: list[str], progress: Progress) -> list[str]:
    letters, rows = [_letters(index) for index in range(len(labels))], []
    for done, counts in enumerate(metrics.confusion):
        progress(done / len(labels))
        rows.append([_figure(count, 2) if count else "0" for count in counts.tolist()])
    width = 1 + max(len(letters[-1]), *(max(map(len, row)) for row in rows))
    head, *lines = ("".join(cell.rjust(width) for cell in row) for row in [letters, *rows])
    return [
        f"{head}   <-- classified as",
        *(
            f"{line} |{letter:>{width}} = {label}"
            for line, letter, label in zip(lines, letters, labels, strict=True)
        ),
    ]


def _letters(index: int) -> str:
    """a to z, then aa, ab and so on."""
    more, last = divmod(index, len(ascii_lowercase))
    return (_letters(more - 1) if more else "") + ascii_lowercase[last]
