"""The last part of the report: what was done, and how to do it again."""

from collections import defaultdict
from itertools import groupby

from nbgui import __version__
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.registry import chosen_settings, family_named
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Setup
from nbgui.core.formatting import counted, fixed, listed, number, percent, quoted, short
from nbgui.core.insight.remarks import weight_text
from nbgui.core.io.source import Source
from nbgui.core.reports.decision import TUNED
from nbgui.core.reports.naming import PRIOR_WORDS, plan_in_full
from nbgui.core.reports.page.blocks import Block, Facts, Paragraph, Section
from nbgui.core.reports.page.cautions import notes
from nbgui.core.reports.page.command import command, has_command
from nbgui.core.reports.page.vocabulary import Vocabulary
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.verdict import Verdict
from nbgui.core.steps.columns import LeaveOut
from nbgui.core.steps.prepare import Prepared

_MOST_STEPS = _MOST_NAMED = 30
_KIN = "went into the class, or was made from what did"


def file_name(source: Source) -> str:
    """Never its folder, nor the name and description inside it, which often hold paths."""
    return short(source.path.name, 120) if source.path else "a pasted table"


def method(
    setup: Setup,
    result: Result,
    said: Verdict,
    privacy: Privacy,
    fresh: bool,
    ranking: list[str],
    text: list[str],
) -> Section:
    original, metrics = setup.prepared.original, result.metrics
    size = f"{counted(original.row_count, 'row')} and {counted(len(original.attributes), 'column')}"
    words = plan_in_full(result.plan)
    test = [f"{words[0].upper()}{words[1:]}.", *said.notes]
    if setup.tested_file:
        test[0] = f"On {file_name(setup.tested_file)}, with {counted(result.tested.row_count, 'row')}."
    origin = f"It was run {'for' if fresh else 'before'} this report, with the settings given here."
    reading = notes(setup.source.notices, privacy)
    withheld = len(reading) < len(setup.source.notices)
    figures = (
        f"Accuracy {percent(metrics.accuracy, 2)}, kappa {fixed(metrics.kappa)}, "
        f"ROC area {fixed(metrics.weighted_averages['roc_area'])} (weighted over the classes)."
    )
    entries = {
        "File": [f"{file_name(setup.source)}, with {size}.", *reading],
        "Class": [short(result.training.class_attribute.name, 120), *named_bins(setup.prepared)],
        "Left out": _left_out(setup.prepared),
        "Steps": _steps(privacy.steps(setup.prepared)),
        "Kept": _kept(result.training),
        "Model": _options(result),
        "Text": text,
        "Rule": [said.rule or "The answer is the likeliest class.", *[TUNED] * (TUNED in said.cautions)],
        "Test": [*test, origin],
        "Figures": [figures] if metrics.total else [],
        "Ranking": ranking,
        "Privacy": [
            "This report includes individual rows and identifiers."
            if privacy.individuals
            else "This report lists no individual rows, identifiers or folders.",
            *["Remarks on the file that quote its cells are left out."] * withheld,
        ],
        "Program": [f"nbgui {__version__}"],
    }
    facts = Facts(tuple((name, tuple(lines)) for name, lines in entries.items() if lines))
    return Section(
        "method", "The method", (facts, Paragraph("To repeat the run", "subheading"), *_repeat(setup))
    )


def text_terms(model: Model, texts: list[Vocabulary]) -> list[str]:
    """How each column of free text is read by the model of all rows."""
    lines = []
    for text in texts:
        reading, weight = text.words.reading, model.term(text.index).weight
        name = quoted(model.training.table.attributes[text.index].name)
        kind = "words, marks and pairs of neighbours" if reading.pairs else "words"
        sentences = {
            f"{name} is one term, a multinomial model of {len(text.words.texts):,} different {kind}.": True,
            "Each counts once in a text.": reading.presence,
            "Each counts as often as it occurs.": not reading.presence,
            f"A text’s evidence is divided by its length to the power {number(reading.length_power)}.": (
                reading.length_power != 0
            ),
            f"The term’s weight is {weight_text(weight)}.": weight != 1,
        }
        lines.append(" ".join(sentence for sentence, applies in sentences.items() if applies))
    common = (
        "Capitals make no difference, and scripts without spaces are read by characters and their pairs. "
        "In the test, the words came from the training rows alone."
    )
    return lines + [common] * bool(lines)


def named_bins(prepared: Prepared) -> list[str]:
    """What the classes stand for, where they are ranges of numbers under names of the author's."""
    target, names = prepared.training.target, prepared.training.class_labels
    if target not in prepared.codings or prepared.codings[target].cuts is None:
        return []
    ranges = prepared.codings[target].coded(prepared.table.attributes[target]).labels
    told = [f"{quoted(name)} is {span}" for name, span in zip(names, ranges, strict=True) if name != span]
    return [f"{listed(told, 12)}."] if told else []


def _left_out(prepared: Prepared) -> list[str]:
    """Those with the same reason share a line."""
    steps = [step for step, _ in prepared.applied if isinstance(step, LeaveOut)]
    reasons = {index: "" for step in steps for index in step.attributes}
    reasons |= dict.fromkeys(prepared.lineage.withheld(), _KIN)
    reasons |= dict(each for step in steps for each in step.reasons)
    names = defaultdict(list)
    for index, reason in sorted(reasons.items()):
        if (attribute := prepared.table.attributes[index]).left_out and index != prepared.training.target:
            names[reason].append(quoted(attribute.name))
    lines = []
    for reason, own in sorted(names.items(), key=lambda item: not item[0]):
        why = (
            f"as {'each' if len(own) > 1 else 'it'} {short(reason, 200)}"
            if reason
            else "by the author’s choice"
        )
        lines.append(f"{listed(own, _MOST_NAMED)}, {why}.")
    return lines


def _kept(training: TrainingData) -> list[str]:
    if not training.chooses:
        return []
    names = listed([quoted(training.table.attributes[at].name) for at in training.predictors], _MOST_NAMED)
    return [f"The model of all rows keeps {names}. In the test, the training rows alone made this choice."]


def _steps(descriptions: list[str]) -> list[str]:
    # Edits of many cells read alike, and are said once.
    runs = [(words, len(list(same))) for words, same in groupby(descriptions)]
    lines = [
        f"{place}. {short(words, 200)}" + f" ({times:,} times)" * (times > 1)
        for place, (words, times) in enumerate(runs, start=1)
    ]
    if len(lines) > _MOST_STEPS:
        lines[_MOST_STEPS - 1 :] = [f"… and {len(lines) - _MOST_STEPS + 1:,} more."]
    return lines or ["None: the data was used as it was read."]


def _options(result: Result) -> list[str]:
    options, attributes = result.options, result.training.table.attributes
    if options.is_auto:
        by_hand = listed([quoted(attributes[index].name) for index in options.fixed], 12)
        return [
            "Naive Bayes with nbgui’s Auto. From the training rows alone, it chooses each attribute’s "
            "estimator, weighs the attributes so that repeated evidence counts once, and joins pairs that "
            "work together.",
            *[f"The estimator or weight was fixed by hand for {by_hand}."] * bool(by_hand),
        ]
    lines = [f"Naive Bayes, with the {PRIOR_WORDS[options.prior]} and smoothing {number(options.smoothing)}."]
    lines += ["It works exactly as Weka does."] * options.weka_rounding
    if options.is_textbook:
        veto = "" if options.smoothing else ", and a label that a class never had rules that class out"
        lines.append(f"It is the Textbook model: deviations divide by n − 1{veto}.")
    if not result.training.has_numbers:
        return lines
    family, settings = family_named(options.numeric), chosen_settings(options)
    lines.append(f"Numbers are described by {family.summary} ({family.title.lower()}).")
    own = [
        f"{family_named(key).title.lower()} for {quoted(attributes[i].name)}"
        for i, key in options.overrides
        if result.training.is_numeric(i)
    ]
    if own:
        lines.append(f"Exceptions: {listed(own, 12)}.")
    if "bandwidth" in settings:
        lines.append(f"The bandwidth factor is {number(options.bandwidth)}.")
    if "round_to_precision" in settings and not options.round_to_precision:
        lines.append("Values are not rounded to their precision.")
    return lines


def _repeat(setup: Setup) -> list[Block]:
    if not has_command(setup):
        return [Paragraph("Open the same data in nbgui, and run the test with the steps and settings above.")]
    return [
        Paragraph("In the folder that holds the data, this prints the same figures:"),
        Paragraph(command(setup), "code"),
    ]
