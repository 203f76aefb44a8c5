"""Reasons for care, about this data and this model."""

from collections.abc import Sequence

from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import counted, listed, quoted, short
from nbgui.core.insight.densities.fit_check import Misfit
from nbgui.core.insight.dependence import Dependence
from nbgui.core.notice import Notice
from nbgui.core.reports.explanation import dependence_sentence
from nbgui.core.reports.page.blocks import Block, Cautions, Paragraph
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.verdict import Verdict
from nbgui.core.steps.checks import Finding

_MOST_FINDINGS = 8
_MOST_MISFITS = 2
_LONGEST = 500


def about_data(run: Run, findings: tuple[Finding, ...], privacy: Privacy) -> list[Block]:
    prepared = run.setup.prepared
    # An attribute that gives the class away is named beside the figure.
    rest = [finding for finding in findings if not finding.gives_away]
    items = [privacy.finding(finding, prepared.table) for finding in rest[:_MOST_FINDINGS]]
    if more := len(rest) - len(items):
        items.append(f"The automatic check has {counted(more, 'more finding')}.")
    other = "else " * any(notice.grave for notice in run.notices)
    blocks = _listed(
        "About the data", items, f"The automatic check found nothing {other}that looks wrong in the data."
    )
    lesser = [notice for notice in run.notices if not notice.grave]
    return [*blocks, *(Paragraph(notice, "note") for notice in notes(lesser, privacy))]


def warnings(run: Run, privacy: Privacy) -> list[str]:
    """What changes the meaning of the headline figure, and so stands beside it."""
    return notes([notice for notice in run.notices if notice.grave], privacy)


def notes(notices: Sequence[Notice], privacy: Privacy) -> list[str]:
    return [short(notice.fact, _LONGEST) for notice in privacy.notices(notices)]


def about_model(said: Verdict, misfits: dict[str, Misfit], related: Dependence, weighed: bool) -> list[Block]:
    """`misfits` are by the attribute's name, the most useful first."""
    items = list(said.cautions)
    for name, misfit in list(misfits.items())[:_MOST_MISFITS]:
        remedy = f"The {misfit.better.title.lower()} estimator"
        items.append(
            f"For {quoted(name)}, {misfit.finding[0].lower()}{misfit.finding[1:]} {remedy} may do better."
        )
    if others := [quoted(name) for name in list(misfits)[_MOST_MISFITS:]]:
        items.append(f"A bell curve also fits {listed(others)} badly.")
    if related.counted_twice() and not weighed:
        items.append(f"{dependence_sentence(related, weighed)} That can make it surer than it should be.")
    fine = (
        "The checks on the most useful attributes found no sign of a bad fit, or of evidence counted twice."
    )
    if weighed:
        fine = (
            "Auto chose its estimators and weights from these rows. Other rows would give other choices, "
            "the more so the fewer they are, so do not read much into a single bump or weight."
        )
    always = "The figures hold for new rows only as far as those resemble the rows that were tested."
    return [*_listed("About the model", items, fine), Paragraph(always, "note")]


def _listed(title: str, items: list[str], otherwise: str) -> list[Block]:
    found = Cautions(tuple(short(item, _LONGEST) for item in items)) if items else Paragraph(otherwise)
    return [Paragraph(title, "subheading"), found]
