import pytest

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.scales import in_scale_order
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
def test_rates_follow_the_scale(scale):
    answers = scale.split("|")
    rates = observed_rates(TrainingData(table("ab" * len(answers), q=answers * 2), 1), 0)
    assert list(rates.groups) == answers


@pytest.mark.parametrize("labels", ["red|high|low|blue", "6 months|9 months|1 year|2 years", "high|low"])
def test_other_labels_keep_their_order(labels):
    codes = list(range(labels.count("|") + 1))
    assert in_scale_order(labels.split("|"), codes) == codes
