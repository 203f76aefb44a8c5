"""The "try a case" panel in a real browser, against the model's own predictions."""

import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.options import AUTO, ModelOptions, Prior
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.text.term import WordsTerm
from nbgui.core.bayes.trainer import train
from nbgui.core.data.words import Reading
from nbgui.core.reports.page.templates import allowance
from nbgui.core.steps.columns import SetWeight
from nbgui.core.steps.conversions import ReadAsWords
from nbgui.core.steps.learned import Discretize, ReplaceMissing
from tests.reporting import page_of, setup_of
from tests.tables import random_table, sample, table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium")

# Works the controls as a reader does, and writes down only what the page then shows.
READER = """
let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
const rows = [...document.querySelectorAll(".control")];
const text = (row, selector) => row.querySelector(selector).textContent;
const look = () => ({
  values: rows.map((row) => [text(row, ".name"), text(row, "output, option:checked")]),
  answer: text(document, "#answer"),
  chances: [...document.querySelectorAll("#chances > div")].map((line) => [
    Number(line.dataset.index), Number(line.dataset.chance), line.lastChild.textContent]),
  pushes: rows.map((row) => text(row, ".push p")),
});
const seen = [look()];
document.getElementById("forget").click();
seen.push(look());
for (let turn = 0; turn < 60; turn++) {
  const row = rows[random(rows.length)], input = row.querySelector(".value");
  if (input.type === "range" && random(5) === 0) row.querySelector(".known input").click();
  else {
    if (input.type === "range") input.value = random(Number(input.max) + 1);
    else input.selectedIndex = random(input.length);
    input.dispatchEvent(new Event("input"));
  }
  seen.push(look());
}
document.getElementById("typical").click();
seen.push(look());
const shown = document.getElementById("panel").offsetHeight > 0;
const styled = getComputedStyle(document.querySelector(".clue")).display === "grid";
document.body.textContent = JSON.stringify({ seen, shown, styled });
"""
# Changes every control, leaves for a page that goes straight back, and tells the frame's parent what it sees.
RETURNING_READER = """
const controls = [...document.querySelectorAll(".value, .known input")];
const look = () => [
  controls.map((input) => (input.type === "checkbox" ? input.checked : input.value)),
  document.getElementById("chances").textContent,
];
addEventListener("pageshow", () => setTimeout(() => {
  const returned = history.state, before = look();
  if (returned) {
    document.querySelector("select").dispatchEvent(new Event("input"));
    return parent.postMessage({ ...returned, back: before, recomputed: look() }, "*");
  }
  for (const input of controls) {
    if (input.type === "checkbox") continue;
    input.value = input.value === "1" ? 0 : 1;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
  history.replaceState({ opening: before, left: look() }, "");
  location.href = "away.html";
}, 100));
"""
# Types each of MESSAGES.
TYPIST = """
const box = document.querySelector("textarea");
const text = (selector) => document.querySelector(selector).textContent;
const opening = box.value, seen = MESSAGES.map((message) => {
  box.value = message;
  box.dispatchEvent(new Event("input"));
  const words = [...document.querySelectorAll(".shaded *")];
  return {
    values: [...document.querySelectorAll(".control")].map((row) =>
      [".name", "output, option:checked"].map((selector) => row.querySelector(selector).textContent)),
    chances: [...document.querySelectorAll("#chances > div")].map((line) => Number(line.dataset.chance)),
    shaded: text(".shaded"), lacks: text(".lacks"), tags: words.map((word) => word.tagName),
    titles: Object.fromEntries(words.map((word) => [word.textContent, word.title])),
    colours: Object.fromEntries(words.map((word) => [word.textContent, word.style.background])),
  };
});
document.body.textContent = JSON.stringify({ seen, opening });
"""
FOREIGN = [
    "Die STRASSE ist groß, die Straße GROSS",
    "ΟΔΟΣ οδος İstanbul ıslak ǅungla",
    "房间很干净，服务很好！wifi不好",
    "コーヒーがｺｰﾋｰです。ＦＲＥＥ ﬁne ™ …",
    "ห้องสะอาดมาก น้ำไม่ร้อน",
    "don’t DON'T café cafe\u0301 हिन्दी مرحبا 😀😀 ¨",
    "__proto__ constructor </script> <img src=x> &amp;",
]
TYPED = [
    *FOREIGN,
    " ".join(FOREIGN).upper(),
    "",
    " \n ",
    "zzzunheard",
    "FREE free Free prize!!! Call 00000 now to claim £1000",
    "ok see you\nat home later, zzzunheard love",
    "free " * 300,
]
NAMES = ["<=50K", "</script>", "R&D"]
SETUPS = {
    "labels and numbers": lambda: setup_of(sample("credit-g")),
    "kernels for many classes": lambda: setup_of(
        sample("glass"), options=ModelOptions("kernel", Prior.OBSERVED)
    ),
    "filled values that are not shown": lambda: setup_of(
        sample("labor"), [ReplaceMissing(tuple(range(16))), Discretize((1,)), SetWeight((2,), 2.5)]
    ),
    "joined pairs": lambda: setup_of(sample("glass"), options=AUTO),
    "pairs with filled values": lambda: setup_of(
        sample("segment-challenge"), [ReplaceMissing(tuple(range(19))), Discretize((1,))], AUTO
    ),
    "markup": lambda: setup_of(
        table(
            NAMES * 20, **{"</script>": random_table(0, 60).attributes[0].values, "<b>": sorted(NAMES * 20)}
        )
    ),
}


def browse(page, folder, script=READER, opened="report.html"):
    allowed = page.html.replace("script-src ", f"script-src {allowance(script)} ")
    (folder / "report.html").write_bytes(
        allowed.replace("</body>", f"<script>{script}</script></body>").encode()
    )
    path = folder / opened
    flags = [
        "--headless",
        "--disable-gpu",
        "--virtual-time-budget=5000",
        "--disable-background-networking",
        f"--user-data-dir={folder / 'user'}",
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    done = subprocess.run([CHROMIUM, *flags, "--dump-dom", path.as_uri()], capture_output=True, timeout=90)
    assert done.returncode == 0, done.stderr
    return json.loads(html.unescape(re.search("<body>(.*)</body>", done.stdout.decode(), re.DOTALL)[1]))


def as_table(training, looks):
    """A row for each look, with what the page does not show missing."""

    def column(attribute):
        texts = [dict(look["values"]).get(attribute.name, "not known") for look in looks]
        if attribute.kind.has_labels:
            codes = [attribute.labels.index(text) if text in attribute.labels else -1 for text in texts]
            return replace(attribute, values=np.array(codes, dtype=np.int32))
        numbers = [np.nan if text == "not known" else float(text.replace(",", "")) for text in texts]
        return replace(attribute, values=np.array(numbers))

    return replace(training, attributes=tuple(map(column, training.attributes)), weights=None)


@pytest.mark.parametrize("name", SETUPS)
def test_the_panel_gives_the_models_predictions(name, tmp_path):
    setup = SETUPS[name]()
    training, found = setup.prepared.training, browse(page_of(setup), tmp_path)
    looks = found["seen"]
    assert found["shown"] and found["styled"]
    assert looks[-1] == looks[0]
    assert len({str(look["pushes"]) for look in looks}) > 10

    expected = train(training, setup.options).predict(as_table(training.table, looks))
    for look, chances, answer in zip(looks, expected.T, decide(expected), strict=True):
        assert f"\u2068{training.class_labels[answer]}\u2069" in look["answer"]
        assert len(look["chances"]) == min(4, len(chances))
        for index, chance, text in look["chances"]:
            assert chance == pytest.approx(chances[index], abs=1e-7)
            assert float(text.strip("<> %")) == pytest.approx(100 * chances[index], abs=0.101)


def test_after_the_back_button_the_answer_is_that_of_the_values_shown(tmp_path):
    (tmp_path / "away.html").write_text(
        "<script>onload = () => setTimeout(() => history.back(), 100)</script>"
    )
    (tmp_path / "frame.html").write_text(
        "<script>onmessage = ({ data }) => (document.body.textContent = JSON.stringify(data))</script>"
        '<body><iframe src="report.html"></iframe></body>'
    )
    seen = browse(page_of(setup_of(sample("credit-g"))), tmp_path, RETURNING_READER, "frame.html")
    assert seen["left"][1] != seen["opening"][1]
    assert seen["back"] == seen["recomputed"] and seen["back"] in (seen["opening"], seen["left"])


def with_texts(attribute, texts):
    labels, codes = np.unique(np.array(texts, object), return_inverse=True)
    return replace(attribute, labels=tuple(labels), values=codes.astype(np.int32))


def messages_and_more():
    """Some of the sample and texts in other scripts, in three classes, beside a number."""
    sms = sample("sms-spam").take(np.arange(600))
    texts = [sms.attributes[0].labels[code] for code in sms.attributes[0].values]
    texts += [f"{one} {other}" for one in FOREIGN for other in FOREIGN]
    classes = [("ham", "spam")[code] for code in sms.attributes[1].values] + ["other"] * len(FOREIGN) ** 2
    data = table(classes, message=texts, size=[float(len(text)) for text in texts])
    return data, [ReadAsWords((0,))], [*TYPED, *texts[:30]]


def typed_into(page, messages, folder):
    script = TYPIST.replace("MESSAGES", json.dumps(messages).replace("<", "\\u003c"))
    return browse(page, folder, script)


def assert_predicted(setup, messages, folder):
    looks = typed_into(page_of(setup, individuals=True), messages, folder)["seen"]
    cases = as_table(setup.prepared.training.table, looks)
    cases = cases.with_attributes({0: with_texts(cases.attributes[0], messages)})
    expected = setup.model().predict(cases).T
    assert np.array([look["chances"] for look in looks]) == pytest.approx(expected, abs=1e-7)
    assert np.log([look["chances"] for look in looks[:5]]) == pytest.approx(np.log(expected[:5]), abs=1e-6)
    for look, message in zip(looks, messages, strict=True):
        assert look["shaded"] == message.rstrip() and set(look["tags"]) <= {"SPAN"}
        assert "lacks" not in look["lacks"]


@pytest.mark.parametrize("options", [ModelOptions(), AUTO], ids=["classic", "auto"])
def test_a_typed_message_gets_the_models_chances(options, tmp_path):
    data, steps, messages = messages_and_more()
    assert_predicted(setup_of(data, steps, options), messages, tmp_path)


@pytest.mark.parametrize(
    "reading", [Reading(True, True, 0.5), Reading(True, False, 0.3), Reading(False, True)]
)
def test_every_way_of_reading_is_followed(reading, tmp_path, monkeypatch):
    def classic(column, rows):
        words = np.arange(len(column.corpus().bag(reading.pairs).keys))
        return WordsTerm.blank(column, reading, words, rows.class_count).learn([column], rows)

    monkeypatch.setattr(WordsTerm, "classic", classic)
    data, steps, messages = messages_and_more()
    assert_predicted(setup_of(data, [*steps, SetWeight((0,), 0.7)]), messages, tmp_path)


def test_the_whole_sample_fits_the_page_under_auto(tmp_path):
    assert_predicted(setup_of(sample("sms-spam"), options=AUTO), TYPED, tmp_path)


def test_by_default_the_page_says_which_typed_words_it_lacks(tmp_path):
    setup, messages = setup_of(sample("sms-spam")), ["claim your prize later", "your Nokia prize"]
    found = typed_into(page_of(setup), messages, tmp_path)
    common, named = found["seen"]
    cases = as_table(setup.prepared.training.table, found["seen"])
    cases = cases.with_attributes({0: with_texts(cases.attributes[0], messages)})
    expected = setup.model().predict(cases).T
    assert common["chances"] == pytest.approx(expected[0], abs=1e-7) and not common["lacks"]
    assert named["chances"] != pytest.approx(expected[1], abs=1e-4) and "its answer differs" in named["lacks"]
    assert "spam" in common["titles"]["prize"] and "ham" in common["titles"]["later"]
    assert named["titles"]["Nokia"] == "passed over"
    assert common["colours"]["prize"][:12] != common["colours"]["later"][:12]
    assert found["opening"] and found["opening"] not in setup.prepared.training.table.attributes[0].labels
