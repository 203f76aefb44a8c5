import pytest

from nbgui.core.bayes.options import AUTO
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.scales import in_scale_order
from nbgui.core.data.summary import RowsByClass, distribution
from nbgui.core.insight.densities.estimate import estimate
from nbgui.core.insight.rates import observed_rates
from tests.tables import table


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Somewhat disagree|Neither agree nor disagree|Agree|Strongly agree|Don't know",
        "Not at all likely|Slightly likely|Very likely|Extremely likely",
        "Never|Sometimes|Often|Always",
        "Less than 1 year|1-2 years|3 to 10 years|More than 10 years",
        "Under 18|18-24|25+",
    ],
)
def test_rates_and_bars_follow_the_scale(scale):
    answers = scale.split("|")
    cells = [answer for at, answer in enumerate(answers) for _ in range(2 * at + 2)]
    training = TrainingData(table("ab" * (len(cells) // 2), q=cells), 1)
    rates = observed_rates(training, 0)
    bars = distribution(training.table.attributes[0], RowsByClass.of(training.class_attribute, None))
    assert list(rates.groups) == list(bars.labels) == answers
    trainer = Trainer(training)
    shares = estimate(trainer.model(AUTO), 0, trainer.tally(0, AUTO), None)
    assert [shares.labels[at] for at in shares.commonest(10)] == answers
    assert rates.counts[0].tolist() == bars.histogram.counts[0].tolist() == list(range(1, len(answers) + 1))


@pytest.mark.parametrize(
    "labels",
    [
        "red|high|low|blue",
        "6 months|9 months|1 year|2 years",
        "high|low",
        "≤ 5|5 – 10|10 – 15|> 15",
        "-1|0|1|2",
    ],
)
def test_other_labels_keep_their_order(labels):
    codes = list(range(labels.count("|") + 1))
    assert in_scale_order(labels.split("|"), codes) == codes
