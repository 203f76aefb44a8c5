"""Each NAME.json holds what Weka 3.9.7 read from NAME.arff, or the line that a refusal must name."""

import gzip
import json
from pathlib import Path

import pytest

from nbgui.core.errors import UserError
from nbgui.core.io.read import read_file
from tests.core.io.tables import as_weka_json

CASES = sorted((Path(__file__).parent / "arff_cases").glob("*.arff"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_reads_what_weka_read(path):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    if "error_line" in expected:
        with pytest.raises(UserError, match=rf"{path.name}\. Line {expected['error_line']}\b"):
            read_file(path)
    else:
        assert as_weka_json(read_file(path).dataset) == expected
