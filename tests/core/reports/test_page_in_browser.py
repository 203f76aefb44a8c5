"""The report in a real browser: its panel against the model's own predictions, and its layout."""

import json
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from nbgui.core.bayes.decision import Rule, Threshold
from nbgui.core.bayes.options import AUTO, TEXTBOOK, ModelOptions, Prior
from nbgui.core.bayes.text.term import WordsTerm
from nbgui.core.bayes.trainer import train
from nbgui.core.data.dataset import Kind
from nbgui.core.data.words import Reading
from nbgui.core.steps.columns import SetWeight
from nbgui.core.steps.conversions import ChangeType, ReadAsWords
from nbgui.core.steps.learned import Discretize, GroupRare, KeepMostUseful, ReplaceMissing
from tests.browser import CHROMIUM, Browser
from tests.reporting import page_of, passengers, quick_setup
from tests.tables import random_table, sample, table

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

# Works the controls as a reader does, and writes down only what the page then shows.
READER = """
let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
const rows = [...document.querySelectorAll(".control")];
const text = (row, selector) => row.querySelector(selector).textContent;
const look = () => ({
  values: rows.map((row) => [text(row, ".name"), text(row, "output, option:checked")]),
  answer: text(document, "#answer"),
  why: text(document, "#why"),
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
return { seen, shown, styled };
"""
CONTROLS = """
const controls = [...document.querySelectorAll(".value, .known input")];
const look = () => [
  controls.map((input) => (input.type === "checkbox" ? input.checked : input.value)),
  document.getElementById("chances").textContent,
];
"""
CHANGE_ALL = """
const opening = look();
for (const input of controls.filter((input) => input.type !== "checkbox")) {
  input.value = input.value === "1" ? 0 : 1;
  for (const kind of ["input", "change"]) input.dispatchEvent(new Event(kind, { bubbles: true }));
}
return [opening, look()];
"""
# Text that is shortened, hidden by its box, beyond the page or its chart, or on top of other text.
CUT_TEXT = """
const faults = [], seen = (selector) =>
  [...document.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
for (const each of seen("main :not(svg *, select, option, input, textarea, .track, .picture, svg)")) {
  const spills = each.scrollWidth > each.clientWidth + 1 && each.clientWidth;
  if (spills || each.getBoundingClientRect().right > innerWidth) faults.push(each.outerHTML.slice(0, 200));
}
for (const each of seen("svg text, td, #answer, #chances span"))
  if (each.textContent.includes("…")) faults.push(each.textContent);
for (const chart of seen("svg")) {
  const frame = chart.getBoundingClientRect(), texts = [...chart.querySelectorAll("text")];
  const boxes = texts.map((text) => text.getBoundingClientRect());
  boxes.forEach((a, at) => {
    const overlaps = (b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 4
      && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    if (a.left < frame.left - 3 || a.right > frame.right + 3 || boxes.slice(0, at).some(overlaps))
      faults.push(texts[at].textContent);
  });
}
return faults;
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
return { seen, opening };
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
    "labels, numbers and a cost": lambda: quick_setup(sample("credit-g"), rule=Rule(((1, 0, 5.0),))),
    "a threshold and costs": lambda: quick_setup(
        sample("iris"), rule=Rule(((0, 2, 30.0), (2, 0, 0.2)), Threshold(1, 0.02))
    ),
    "chosen attributes and grouped labels": lambda: quick_setup(
        sample("credit-g"), [GroupRare((2, 3), 60), KeepMostUseful(count=6)]
    ),
    "counts of 0": lambda: quick_setup(sample("contact-lenses"), options=TEXTBOOK),
    "kernels for many classes": lambda: quick_setup(
        sample("glass"), options=ModelOptions("kernel", Prior.OBSERVED)
    ),
    "filled values that are not shown": lambda: quick_setup(
        sample("labor"), [ReplaceMissing(tuple(range(16))), Discretize((1,)), SetWeight((2,), 2.5)]
    ),
    "joined pairs": lambda: quick_setup(sample("glass"), options=AUTO),
    "pairs with filled values": lambda: quick_setup(
        sample("segment-challenge").take(np.arange(400)),
        [ReplaceMissing(tuple(range(19))), Discretize((1,))],
        AUTO,
    ),
    "gaps that are evidence": lambda: quick_setup(sample("labor"), options=AUTO),
    "markup": lambda: quick_setup(
        table(
            NAMES * 20, **{"</script>": random_table(0, 60).attributes[0].values, "<b>": sorted(NAMES * 20)}
        )
    ),
}


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("browser"))
    yield started
    started.close()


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
def test_the_panel_gives_the_models_predictions(name, browser):
    setup = SETUPS[name]()
    page = page_of(setup)
    browser.open(page.html)
    training, found = setup.prepared.training, browser.run(READER)
    looks = found["seen"]
    assert found["shown"] and found["styled"]
    assert looks[-1] == looks[0]
    assert len({str(look["pushes"]) for look in looks}) > 10
    assert bool(page.tables["pairs"]) == ("pairs" in name)
    assert any("is likelier, but" in look["why"] for look in looks) != setup.rule.is_likeliest
    assert any("rules out" in str(look["pushes"]) for look in looks) == (setup.options == TEXTBOOK)

    expected = train(training, setup.options).predict(as_table(training.table, looks))
    for look, chances, answer in zip(looks, expected.T, setup.rule.decide(expected), strict=True):
        assert f"\u2068{training.class_labels[answer]}\u2069" in look["answer"]
        assert len(look["chances"]) == min(5, len(chances))
        rest = np.delete(chances, [index for index, _, _ in look["chances"] if index >= 0]).sum()
        for index, chance, text in look["chances"]:
            assert chance == pytest.approx(chances[index] if index >= 0 else rest, abs=1e-7)
            assert float(text.strip("<> %")) == pytest.approx(100 * chance, abs=0.101)
            assert text != "0%" or chance == 0
        texts = [text.replace("< 0.1", "0").replace("> 99.9", "100") for *_, text in look["chances"]]
        assert sum(float(text[:-1]) for text in texts) == pytest.approx(100)


def test_after_the_back_button_the_answer_is_that_of_the_values_shown(browser):
    browser.open(crowded_page(2).html)
    opening, left = browser.run(CONTROLS + CHANGE_ALL)
    browser.go("Page.navigate", url="about:blank")
    browser.go("Runtime.evaluate", expression="history.back()")
    back = browser.run(CONTROLS + "return look();")
    recomputed = browser.run(CONTROLS + "controls[0].dispatchEvent(new Event('input')); return look();")
    assert left[1] != opening[1]
    assert back == recomputed and back in (opening, left)


@cache
def glass_page():
    return page_of(quick_setup(sample("glass")))


@cache
def crowded_page(count):
    """Long names of classes and labels, with the table of individual mistakes."""
    random = np.random.default_rng(count)
    classes = np.arange(780) % count
    columns = {f"measure_number_{at}": random.normal(classes, count / 4) * 1e4 for at in range(3)}
    columns["passenger"] = [f"Somebody With A Long Name {row}" for row in range(780)]
    columns["reason"] = [
        f"a rather long label that differs at its end {n}" for n in random.poisson(classes % 3)
    ]
    names = [f"Cancelled by the customer after_the_trial_period {at}" for at in classes]
    return page_of(quick_setup(table(names, **columns), [ChangeType((3,), Kind.TEXT)]), individuals=True)


@pytest.mark.parametrize("count", [2, 6, 26])
def test_nothing_is_cut_on_a_phone_or_a_desk(count, browser):
    for width in (1100, 360):
        browser.open(crowded_page(count).html, width)
        assert browser.run(CUT_TEXT) == []
        assert browser.run("return document.documentElement.scrollWidth") == width
    assert browser.run("return document.querySelector('.crowded td').offsetWidth") > 300
    listed = (
        "return [...document.querySelectorAll('figure tbody tr')].filter((row) => row.offsetHeight).length"
    )
    assert browser.run(listed) == (count if count == 26 else 0)


@pytest.mark.skipif(shutil.which("pdftotext") is None, reason="needs poppler's pdftotext")
def test_in_print_tables_stay_whole_and_charts_fit_a_page(browser):
    browser.open(crowded_page(26).html, 680, media="print")
    heights = "return [...document.querySelectorAll('figure')].map((each) => each.offsetHeight)"
    assert max(browser.run(heights)) < 900  # what Letter has within its margins
    # Each table is pushed to the foot of a page, and its first and last cell are marked.
    browser.open(page_of(quick_setup(sample("iris")), individuals=True).html, media="print")
    tables = browser.run("""
        const tables = [...document.querySelectorAll("table")];
        tables.forEach((table, at) => {
          table.rows[1].cells[0].textContent = `top${at}`;
          table.rows[table.rows.length - 1].cells[0].textContent = `end${at}`;
          const filler = table.parentNode.insertAdjacentElement("beforebegin", document.createElement("p"));
          Object.assign(filler.style, { breakBefore: "page", height: `${905 - table.offsetHeight}px` });
        });
        return tables.length;""")
    text = subprocess.run(
        ["pdftotext", "-", "-"], input=browser.pdf(), capture_output=True, check=True
    ).stdout
    assert tables > 1 and b"top1" in text and b"Try a case" not in text
    for page in text.decode().split("\f"):
        assert all((f"top{at}" in page) == (f"end{at}" in page) for at in range(tables))


@pytest.mark.parametrize(("size", "pinned"), [((360, 640), True), ((1100, 400), True), ((640, 240), False)])
def test_the_focus_never_hides_under_the_pinned_answer(size, pinned, browser):
    browser.open(glass_page().html, *size)
    position = browser.run("return getComputedStyle(document.querySelector('.answer')).position")
    assert (position == "sticky") == pinned
    stops = browser.run("""
        const stops = document.querySelectorAll("#panel :is(input, select, button)");
        stops[stops.length - 1].focus();
        stops[stops.length - 1].scrollIntoView({ block: "center" });
        return stops.length;""")
    for _ in range(stops - 1):
        browser.tab(back=True)
        assert browser.run("""
            const focus = document.activeElement, box = focus.getBoundingClientRect();
            return document.elementFromPoint(box.left + box.width / 2, box.top + 2) === focus;""")
    assert browser.run("return document.activeElement.id") == "typical"


def test_forced_colours_leave_charts_and_bars_readable(browser):
    browser.open(page_of(quick_setup(passengers())).html, forced_colours=True)
    found = browser.run("""
        const own = (each) => getComputedStyle(each).backgroundColor;
        const opaque = (each) => own(each).startsWith("rgb(");
        const behind = (each) => (opaque(each) ? own(each) : behind(each.parentElement));
        const all = (selector, read) => [...new Set([...document.querySelectorAll(selector)].map(read))];
        return {
          page: behind(document.querySelector("h1")), answer: opaque(document.querySelector(".answer")),
          charts: all("svg", behind),
          bars: all("#panel i", (bar) => behind(bar) !== behind(bar.parentElement)),
        };""")
    assert found == {"page": "rgb(0, 0, 0)", "answer": True, "charts": ["rgb(255, 255, 255)"], "bars": [True]}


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


def typed_into(page, messages, browser):
    browser.open(page.html)
    return browser.run(TYPIST.replace("MESSAGES", json.dumps(messages)))


def assert_predicted(setup, messages, browser):
    looks = typed_into(page_of(setup, individuals=True), messages, browser)["seen"]
    cases = as_table(setup.prepared.training.table, looks)
    cases = cases.with_attributes({0: with_texts(cases.attributes[0], messages)})
    expected = setup.model().predict(cases).T
    assert np.array([look["chances"] for look in looks]) == pytest.approx(expected, abs=1e-7)
    assert np.log([look["chances"] for look in looks[:5]]) == pytest.approx(np.log(expected[:5]), abs=1e-6)
    for look, message in zip(looks, messages, strict=True):
        assert look["shaded"] == message.rstrip() and set(look["tags"]) <= {"SPAN"}
        assert "lacks" not in look["lacks"]


@pytest.mark.parametrize("options", [ModelOptions(), AUTO], ids=["classic", "auto"])
def test_a_typed_message_gets_the_models_chances(options, browser):
    data, steps, messages = messages_and_more()
    assert_predicted(quick_setup(data, steps, options), messages, browser)


@pytest.mark.parametrize(
    "reading", [Reading(True, True, 0.5), Reading(True, False, 0.3), Reading(False, True)]
)
def test_every_way_of_reading_is_followed(reading, browser, monkeypatch):
    def classic(column, rows):
        words = np.arange(len(column.corpus().bag(reading.pairs).keys))
        return WordsTerm.blank(column, reading, words, rows.class_count).learn([column], rows)

    monkeypatch.setattr(WordsTerm, "classic", classic)
    data, steps, messages = messages_and_more()
    assert_predicted(quick_setup(data, [*steps, SetWeight((0,), 0.7)]), messages, browser)


def test_the_whole_sample_fits_the_page_under_auto(browser):
    assert_predicted(quick_setup(sample("sms-spam"), options=AUTO), TYPED, browser)


def test_by_default_the_page_says_which_typed_words_it_lacks(browser):
    setup, messages = quick_setup(sample("sms-spam")), ["claim your prize later", "your Nokia prize"]
    found = typed_into(page_of(setup), messages, browser)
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
