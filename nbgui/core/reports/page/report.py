"""From a run to its report."""

from dataclasses import replace
from datetime import date

from nbgui.core.bayes.model import Model
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import quoted, short
from nbgui.core.insight.densities.estimate import Estimate
from nbgui.core.insight.densities.fit_check import Misfit, check_fit
from nbgui.core.insight.dependence import dependence
from nbgui.core.reports.crowds import SafeExtent
from nbgui.core.reports.page.blocks import Report, Section
from nbgui.core.reports.page.cautions import about_data, about_model, warnings
from nbgui.core.reports.page.matters import MOST_DRAWN, MOST_RANKED, gain_in_bits, matters, weights
from nbgui.core.reports.page.method import method, text_terms
from nbgui.core.reports.page.outcome import judgement, mistakes, question
from nbgui.core.reports.page.trial import trial
from nbgui.core.reports.page.vocabulary import telling_blocks, vocabularies
from nbgui.core.reports.pictures import picture
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.verdict import verdict
from nbgui.core.steps.checks import check_data
from nbgui.core.work import Progress, silent, stage


def make_report(run: Run, *, fresh: bool, individuals: bool = False, progress: Progress = silent) -> Report:
    """The report of a single test. It is `fresh` if it was run for the report."""
    privacy, setup = Privacy(individuals), run.setup
    result = replace(run.result, training=privacy.with_named_classes(run.result.training))
    training, said = result.training, verdict(result)

    gains = usefulness(training, stage(progress, 0, 0.3))
    ordered = most_useful_first(training, gains)
    findings = check_data(setup.prepared, stage(progress, 0.3, 0.5), source=setup.source)
    related = dependence(training, ordered, stage(progress, 0.5, 0.6))
    attributes = training.table.attributes
    best = [index for index in ordered[: 2 * MOST_RANKED] if not attributes[index].as_words]
    best = [index for index in best if not privacy.hides(attributes[index])][:MOST_RANKED]
    model = replace(setup.model(stage(progress, 0.6, 0.7)), training=training)
    extents, estimates, misfits = _look_at(
        model, setup.prepared.trainer, best, privacy, stage(progress, 0.7, 0.8)
    )
    texts = vocabularies(model, ordered, privacy, stage(progress, 0.8, 0.9))
    words = [block for text in texts for block in telling_blocks(model, text)]
    sparse = [
        index
        for index in best
        if len(training.table.attributes[index].ranking.values) > 1
        and not (index in extents and privacy.may_try(training, extents[index]))
    ]
    ranked = matters(training, gains, ordered, estimates, sparse, privacy)

    cautions = (
        *about_data(run, findings, privacy),
        *about_model(said, misfits, related, model.options.is_auto),
    )
    sections = (
        question(training),
        judgement(result, said, warnings(run, privacy)),
        mistakes(setup, result, said, individuals),
        replace(ranked, blocks=(*ranked.blocks, *words, *weights(model))),
        trial(model, setup.prepared, extents, texts, privacy, stage(progress, 0.9, 1)),
        Section("cautions", "Cautions", cautions),
        method(
            setup,
            result,
            said,
            privacy,
            fresh,
            gain_in_bits(training, gains, ordered),
            text_terms(model, texts),
        ),
    )
    data = f" in {short(setup.source.path.stem)}" if setup.source.path else ""
    return Report(
        f"Predicting {quoted(training.class_attribute.name)}{data}",
        f"Naive Bayes report · {date.today().day} {date.today():%B %Y}",
        tuple(filter(None, sections)),
    )


def _look_at(
    model: Model, trainer: Trainer, indices: list[int], privacy: Privacy, progress: Progress
) -> tuple[dict[int, SafeExtent], dict[int, Estimate], dict[str, Misfit]]:
    training, extents, misfits = model.training, {}, {}
    estimates: dict[int, Estimate] = {}
    for done, index in enumerate(indices):
        progress(done / len(indices))
        tally = trainer.tally(index, model.options)
        if misfit := check_fit(model, index, tally):
            misfits[training.table.attributes[index].name] = privacy.misfit(training, index, misfit)
        if extent := privacy.extent(model, index):
            extents[index] = extent
            if len(estimates) < MOST_DRAWN:
                progress((done + 0.5) / len(indices))
                estimates[index] = picture(model, index, tally, extent)
    return extents, estimates, misfits
