"""Comparisons as plain text and as the command line's JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nbgui.core.evaluation.compare import Role
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import counted, fixed, quoted, short
from nbgui.core.reports.comparison import (
    MEASURE_WORDS,
    Finding,
    comparison_verdict,
    figure_text,
    interval_text,
    p_text,
)
from nbgui.core.reports.figures import fold_entries
from nbgui.core.reports.naming import plan_in_full
from nbgui.core.reports.text import aligned


def comparison_figures(run: Run, measure: Measure) -> dict[str, Any]:
    """Plain numbers and lists, with NaN for whatever is undefined."""
    said, plan = comparison_verdict(run, measure), run.setup.plan
    return {
        "class": run.setup.prepared.training.class_attribute.name,
        "measure": said.measure,
        "plan": {"folds": plan.folds, "repeats": plan.repeats, "seed": plan.seed},
        "best": next(line.entry.key for line in said.lines if line.finding is Finding.BEST),
        "notes": [*said.cautions, *said.notes, *map(str, run.notices)],
        "models": [
            {
                "key": line.entry.key,
                "name": line.entry.name,
                "role": line.entry.role,
                **{each.value: line.entry.figure(each) for each in Measure},
                "interval": [line.low, line.high],
                "p_value": line.p_value,
                "finding": line.finding.name.lower(),
                "folds": fold_entries(line.entry.figures.folds, line.entry.figures.tested),
            }
            for line in said.lines
        ],
    }


def comparison_text(name: str, run: Run, measure: Measure) -> str:
    said, training = comparison_verdict(run, measure), run.setup.prepared.training
    others = [each for each in Measure if each is not said.measure]
    others = [each for each in others if each is not Measure.COST or run.setup.rule.costs]
    titles = ["Setup", said.title, "95% interval", "p-value", "Against the best Naive Bayes"]
    table = [[*titles, *(MEASURE_WORDS[each][0] for each in others)]] + [
        [
            line.entry.name,
            figure_text(said.measure, line.figure),
            interval_text(said.measure, line),
            p_text(line.p_value),
            line.finding.value,
            *(figure_text(each, line.entry.figure(each)) for each in others),
        ]
        for line in said.lines
    ]
    subject = f"{quoted(training.class_attribute.name)} in {counted(training.table.row_count, 'row')}"
    heading = f"=== {short(name, 200)}: {subject}, {plan_in_full(run.setup.plan)} ==="
    warnings = [f"Warning: {sentence}" for sentence in run.sentences(grave=True)]
    words = [
        short(line, 2_000) for line in (said.headline, said.detail, *warnings, *said.cautions, *said.notes)
    ]
    return "\n".join([heading, "", *aligned(table, 2), "", *words, ""])


def summary_text(runs: Sequence[tuple[str, Run]], measure: Measure) -> str:
    """Each file's figures side by side. The mean rank is over the files that have all the figures."""
    found, names = [], {}
    for _, run in runs:
        entries = [line.entry for line in comparison_verdict(run, measure).lines]
        own = {entry.key: entry.figure(measure) for entry in entries}
        classic = [entry for entry in entries if entry.role is Role.ESTIMATOR and entry.key != "auto"]
        # Without numbers, one classic estimator has stood for all.
        stands_for_all = classic and not run.setup.prepared.training.has_numbers
        found.append((own, classic[0].figure(measure) if stands_for_all else np.nan))
        names[len(entries), not stands_for_all] = {entry.key: entry.name for entry in entries}
    fullest = names[max(names)]
    figures = np.array([[own.get(key, stand_in) for key in fullest] for own, stand_in in found])
    whole = (measure.sign * figures[~np.isnan(figures).any(axis=1)]).round(12)
    # Those that tie share their places.
    ranks = (whole[:, :, None] < whole[:, None]).sum(2) + (
        (whole[:, :, None] == whole[:, None]).sum(2) + 1
    ) / 2
    table = [
        ["File", *fullest.values()],
        *(
            [short(name), *(figure_text(measure, v) for v in own)]
            for (name, _), own in zip(runs, figures, strict=True)
        ),
    ]
    if len(ranks):
        table.append(["Mean rank", *(fixed(rank, 2) for rank in ranks.mean(axis=0))])
    return "\n".join([f"=== {MEASURE_WORDS[measure][0]} by file ===", "", *aligned(table, 2), ""])
