"""The welcome cards must say what the sample files hold."""

import arff
import pytest

from nbgui.core.samples import SAMPLES


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_card_matches_its_file(sample):
    table = arff.loads(sample.path.read_text(encoding="utf-8"))
    _, classes = table["attributes"][-1]
    assert table["relation"] == sample.name
    assert table["description"]
    assert len(table["data"]) == sample.rows
    assert len(table["attributes"]) == sample.attributes
    assert len(classes) == sample.classes


def test_every_sample_but_the_test_file_has_a_card():
    files = {path.stem for path in SAMPLES[0].path.parent.glob("*.arff")}
    assert files - {sample.name for sample in SAMPLES} == {"segment-test"}
