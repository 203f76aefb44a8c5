"""Findings about new columns: those that are worth making, and those that share an origin with the class."""

from contextlib import suppress

from nbgui.core.data.dataset import Dataset
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.notice import Notice
from nbgui.core.steps.answers import select_all_mark, splitting
from nbgui.core.steps.checks.finding import Finding, shortened
from nbgui.core.steps.columns import LeaveOut
from nbgui.core.steps.prepare import Prepared


def answer_findings(table: Dataset, indices: list[int]) -> list[Finding]:
    findings = []
    for index in indices:
        attribute = table.attributes[index]
        if not (mark := select_all_mark(attribute)):
            continue
        with suppress(UserError):  # Steps may have dropped the rows that gave the answers.
            step = splitting(table, index)
            several = (label for label in attribute.labels if mark in label and label not in step.answers)
            example = quoted(next(several, step.answers[0]))
            sentence = f"{shortened(attribute.name)} holds several answers in one cell, such as {example}."
            remedy = f"Split into {counted(len(step.answers), 'yes/no column')}"
            findings.append(Finding(("answers", index), sentence, remedy, step, index, kind="answers"))
    return findings


def kin_findings(prepared: Prepared) -> list[Finding]:
    if not (used := _kin_in_use(prepared)):
        return []
    sentence = _kin_sentence(prepared, used)
    fix = LeaveOut.because(used, "came from the same data as the class")
    return [Finding(("kin", used), sentence, "Leave out", fix, used[0], gives_away=True)]


def kin_notices(prepared: Prepared) -> tuple[Notice, ...]:
    """For a result: what was left out for the sake of an honest test, and what was put back all the same."""
    attributes, notices = prepared.table.attributes, []
    if withheld := prepared.lineage.withheld():
        names = listed([quoted(attributes[index].name) for index in withheld])
        notices.append(Notice(f"Left out, as the class is made from the same data: {names}."))
    if used := _kin_in_use(prepared):
        notices.append(Notice(_kin_sentence(prepared, used), grave=True))
    return tuple(notices)


def _kin_in_use(prepared: Prepared) -> tuple[int, ...]:
    kin = prepared.lineage.kin_of_class()
    return tuple(index for index in kin if prepared.table.attributes[index].usable)


def _kin_sentence(prepared: Prepared, used: tuple[int, ...]) -> str:
    names = listed([quoted(prepared.table.attributes[index].name) for index in used])
    them = "they" if used[1:] else "it"
    return f"The class is made from the same data as {names}, so {them} may give it away."
