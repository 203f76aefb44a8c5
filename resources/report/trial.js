"use strict";
// The tables hold logarithms that nbgui computed, one for each class. This only adds them up.
(() => {
  const MOST_CLASSES = 4;
  const TIE = 1e-7; // The tables are rounded.
  const FULL_BAR = Math.log(20);
  const FULL_SHADE = Math.log(3); // unless a word pushes harder
  const DEEPEST = 150; // of 255, so that the words stay legible

  const byId = (id) => document.getElementById(id);
  const { classes, outset, controls, pairs, messages } = JSON.parse(byId("tables").textContent);
  const clues = [...document.querySelectorAll(".control")].map((row, at) => ({
    ...controls[at],
    row,
    input: row.querySelector(".value"),
    tick: row.querySelector(".known input"),
  }));
  const boxes = [...document.querySelectorAll(".message")].map((row, at) => ({
    ...messages[at],
    row,
    input: row.querySelector("textarea"),
    read: wordReader(messages[at]),
  }));
  const name = (index) => `“\u2068${classes[index][0]}\u2069”`;

  function chosen({ input, tick }) {
    return (tick ? tick.checked : input.value !== "") ? Number(input.value) : null;
  }

  function choose({ input, tick, stops }, stop) {
    if (tick) tick.checked = stop !== null;
    input.value = stop ?? (tick ? Math.floor(stops.length / 2) : "");
  }

  function percent(chance) {
    if (chance > 0.9995) return "> 99.9%";
    return chance < 0.0005 ? "< 0.1%" : `${(100 * chance).toFixed(1)}%`;
  }

  function add(parent, tag, text = "") {
    const made = parent.appendChild(document.createElement(tag));
    made.textContent = text;
    return made;
  }

  function showChances(shown, chances) {
    byId("chances").replaceChildren();
    for (const index of shown) {
      const line = add(byId("chances"), "div");
      Object.assign(line.dataset, { index, chance: chances[index] });
      add(line, "span", classes[index][0]);
      const bar = add(add(line, "div"), "i");
      Object.assign(bar.style, { width: `${100 * chances[index]}%`, background: classes[index][1] });
      add(line, "span", percent(chances[index]));
    }
  }

  function inWords(push, [left, right]) {
    const times = Math.exp(Math.abs(push));
    const figure = times > 1e6 ? "1,000,000 or more" : times.toLocaleString("en", { maximumSignificantDigits: 2 });
    return times < 1.05 ? "favours neither" : `× ${figure} for ${name(push > 0 ? right : left)}`;
  }

  function showPush(row, logs, [left, right]) {
    const push = logs[right] - logs[left];
    const length = 50 * Math.tanh(Math.abs(push) / FULL_BAR);
    Object.assign(row.querySelector(".push i").style, {
      width: `${length}%`,
      left: `${push > 0 ? 50 : 50 - length}%`,
      background: classes[push > 0 ? right : left][1],
    });
    row.querySelector(".push p").textContent = inWords(push, [left, right]);
  }

  function showWords({ row, input, whole }, { tokens, lacksAny }, [left, right]) {
    const shaded = row.querySelector(".shaded");
    const pushes = tokens.map(({ logs }) => logs[right] - logs[left]);
    const strongest = pushes.reduce((most, push) => Math.max(most, Math.abs(push)), FULL_SHADE);
    let end = 0;
    shaded.replaceChildren();
    tokens.forEach(({ written, start, lacking }, at) => {
      shaded.append(input.value.slice(end, start));
      end = start + written.length;
      const word = add(shaded, "span", written);
      const strength = Math.round((DEEPEST * Math.abs(pushes[at])) / strongest);
      word.style.background = classes[pushes[at] > 0 ? right : left][1] + strength.toString(16).padStart(2, "0");
      word.classList.toggle("lacking", lacking);
      word.title = lacking ? "passed over" : inWords(pushes[at], [left, right]);
    });
    const most = (sign) => {
      const best = pushes.reduce((top, push, at) => (sign * push > sign * pushes[top] ? at : top), 0);
      if (!(sign * pushes[best] > Math.log(1.05))) return [];
      return [`“\u2068${tokens[best].written.slice(0, 40)}\u2069” ${inWords(pushes[best], [left, right])}`];
    };
    const strong = [...most(-1), ...most(1)];
    row.querySelector(".strongest").textContent = strong.length ? `Strongest: ${strong.join(", and ")}.` : "";
    row.querySelector(".lacks").textContent = lacks(tokens.some((each) => each.lacking), lacksAny, whole);
  }

  // Whether the model knows a word that was left out is not in the file either.
  function lacks(aWord, aWordOrPair, whole) {
    if (whole) return aWord ? "The model passes over the dotted words." : "";
    if (!aWordOrPair) return "";
    const what = aWord ? "the dotted words" : "some of these words or their pairs";
    return `This page lacks ${what}. The model may know them, and then its answer differs.`;
  }

  // A joined pair's evidence runs straight between the points of its grid.
  function together({ controls, places, evidence }, stops) {
    const [down, across] = controls.map((at, side) => places[side].at(stops[at] ?? -1));
    const between = (place, logsAt) => {
      const [low, high] = [Math.floor(place), Math.ceil(place)].map(logsAt);
      return low.map((log, index) => log + (place % 1) * (high[index] - log));
    };
    return between(down, (line) => between(across, (point) => evidence[line][point]));
  }

  function update() {
    const stops = clues.map(chosen);
    const evidence = clues.map((clue, at) => (stops[at] === null ? clue.unknown : clue.evidence[stops[at]]));
    const joint = pairs.map((pair) => together(pair, stops));
    const texts = boxes.map(({ read, input }) => read(input.value));
    const terms = [...evidence, ...joint, ...texts.map(({ logs }) => logs)];
    const scores = outset.map((start, index) => terms.reduce((sum, logs) => sum + logs[index], start));
    const best = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(score - best));
    const total = odds.reduce((sum, each) => sum + each);
    const chances = odds.map((each) => each / total);
    const winner = scores.findIndex((score) => score >= best - TIE);
    const others = [...scores.keys()].filter((index) => index !== winner).sort((a, b) => scores[b] - scores[a]);
    // In the classes' own order, so that bars do not change places when the answer does.
    const leading = (count) => [winner, ...others].slice(0, count).sort((a, b) => a - b);
    const sides = leading(2);

    byId("answer").textContent = `The model says ${name(winner)}`;
    showChances(leading(MOST_CLASSES), chances);
    byId("left-side").textContent = `← ${name(sides[0])}`;
    byId("right-side").textContent = `${name(sides[1])} →`;
    showPush(byId("outset"), outset, sides);
    document.querySelectorAll(".pair").forEach((row, at) => showPush(row, joint[at], sides));
    boxes.forEach((box, at) => {
      showPush(box.row, texts[at].logs, sides);
      showWords(box, texts[at], sides);
    });
    clues.forEach((clue, at) => {
      showPush(clue.row, evidence[at], sides);
      clue.row.classList.toggle("unknown", stops[at] === null);
      if (!clue.tick) return;
      const text = stops[at] === null ? "not known" : clue.stops[stops[at]];
      clue.row.querySelector("output").textContent = text;
      clue.input.setAttribute("aria-valuetext", text);
    });
  }

  function chooseAll(stopOf) {
    for (const clue of clues) choose(clue, stopOf(clue));
    for (const box of boxes) box.input.value = stopOf(box) ?? "";
    update();
  }

  for (const { input, tick } of clues) {
    input.addEventListener("input", () => {
      if (tick) tick.checked = true;
      update();
    });
    tick?.addEventListener("change", update);
  }
  for (const { input } of boxes) input.addEventListener("input", update);
  byId("typical").addEventListener("click", () => chooseAll((clue) => clue.start));
  byId("forget").addEventListener("click", () => chooseAll(() => null));
  chooseAll((clue) => clue.start);
  byId("no-script").hidden = true;
  byId("panel").hidden = false;
})();
