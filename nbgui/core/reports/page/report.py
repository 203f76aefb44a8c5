"""From a run to its report."""

from dataclasses import replace
from datetime import date

from nbgui.core.bayes.model import Model
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.usefulness import beyond_luck, most_useful_first
from nbgui.core.evaluation.alone import best_alone
from nbgui.core.evaluation.runs import Run
from nbgui.core.foreword import LONGEST_TITLE, NO_FOREWORD, Foreword, usual_title
from nbgui.core.formatting import short
from nbgui.core.insight.densities.estimate import Density
from nbgui.core.insight.densities.fit_check import Misfit, check_fit
from nbgui.core.insight.dependence import dependence
from nbgui.core.insight.rates import Rates
from nbgui.core.reports.crowds import SafeExtent
from nbgui.core.reports.page.blocks import Paragraph, Report, Section
from nbgui.core.reports.page.cautions import about_data, about_model, warnings
from nbgui.core.reports.page.judgement import judgement
from nbgui.core.reports.page.matters import MOST_DRAWN, MOST_RANKED, best_clue, gain_in_bits, matters, weights
from nbgui.core.reports.page.method import method, named_bins, text_terms
from nbgui.core.reports.page.outcome import mistakes, question
from nbgui.core.reports.page.trial import trial
from nbgui.core.reports.page.vocabulary import telling_blocks, vocabularies
from nbgui.core.reports.pictures import picture
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.verdict import verdict
from nbgui.core.steps.checks import check_data
from nbgui.core.work import Progress, silent, stage


def make_report(
    run: Run,
    *,
    fresh: bool,
    individuals: bool = False,
    foreword: Foreword = NO_FOREWORD,
    progress: Progress = silent,
) -> Report:
    """The report of a single test. It is `fresh` if it was run for the report."""
    privacy = Privacy(individuals)
    run = _without_rare_answers(run, privacy, stage(progress, 0, 0.02))
    setup = run.setup
    result = replace(run.result, training=privacy.with_named_classes(run.result.training))
    training, said = (
        result.training,
        verdict(result, best_alone(run.result, stage(progress, 0.02, 0.1)), run.doubted),
    )

    gains = beyond_luck(training, stage(progress, 0.1, 0.3))
    ordered = most_useful_first(training, gains)
    findings = check_data(setup.prepared, stage(progress, 0.3, 0.5), source=setup.source)
    related = dependence(training, ordered, stage(progress, 0.5, 0.6))
    attributes = training.table.attributes
    best = [index for index in ordered[: 2 * MOST_RANKED] if not attributes[index].as_words]
    best = [index for index in best if not privacy.hides(attributes[index])][:MOST_RANKED]
    model = replace(setup.model(stage(progress, 0.6, 0.7)), training=training)
    extents, rates, densities, misfits = _look_at(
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
    ranked = matters(training, gains, ordered, rates, densities, sparse, privacy)

    cautions = (
        *about_data(run, findings, privacy),
        *about_model(said, misfits, related, model.options.is_auto),
    )
    sections = (
        _conclusion(foreword.conclusion),
        question(training, ordered, named_bins(setup.prepared)),
        judgement(result, said, warnings(run, privacy), best_clue(gains, ordered, rates)),
        mistakes(setup, result, said, individuals),
        replace(ranked, blocks=(*ranked.blocks, *words, *weights(model))),
        trial(model, setup, extents, texts, privacy, stage(progress, 0.9, 1)),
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
    return Report(
        short(foreword.title.strip(), LONGEST_TITLE)
        or usual_title(training.class_attribute.name, setup.source.path),
        f"Naive Bayes report · {date.today().day} {date.today():%B %Y}",
        tuple(filter(None, sections)),
    )


def _without_rare_answers(run: Run, privacy: Privacy, progress: Progress) -> Run:
    old = run.setup.prepared
    if (new := privacy.without_rare_answers(old, progress)) is old:
        return run
    pairs = zip(old.table.attributes, new.table.attributes, strict=True)
    gone = [short(was.name, 30).rstrip("…") for was, now in pairs if was.name != now.name]
    notices = tuple(
        replace(notice, quotes_cell=True) if any(name in notice.fact for name in gone) else notice
        for notice in run.notices
    )
    outcome = replace(run.result, training=new.training)
    return replace(run, setup=replace(run.setup, prepared=new), outcome=outcome, notices=notices)


def _conclusion(text: str) -> Section | None:
    lines = [short(line, len(line)).strip() for line in text.splitlines()]
    paragraphs = tuple(map(Paragraph, filter(None, lines)))
    return Section("conclusion", "The author’s conclusion", paragraphs) if paragraphs else None


def _look_at(
    model: Model, trainer: Trainer, indices: list[int], privacy: Privacy, progress: Progress
) -> tuple[dict[int, SafeExtent], dict[int, Rates], dict[int, Density], dict[str, Misfit]]:
    training, extents, misfits = model.training, {}, {}
    densities: dict[int, Density] = {}
    rates: dict[int, Rates] = {}
    for done, index in enumerate(indices):
        progress(done / len(indices))
        tally = trainer.tally(index, model.options)
        if misfit := check_fit(model, index, tally):
            misfits[training.table.attributes[index].name] = privacy.misfit(training, index, misfit)
        if extent := privacy.extent(model, index):
            extents[index] = extent
        if len(rates) >= MOST_DRAWN:
            continue
        progress((done + 0.5) / len(indices))
        if found := privacy.rates(training, index):
            rates[index] = found
        shown = picture(model, index, tally, extent) if extent and extent.slider else None
        if isinstance(shown, Density) and shown.known.any() and len(densities) < MOST_DRAWN:
            densities[index] = shown
    return extents, rates, densities, misfits
