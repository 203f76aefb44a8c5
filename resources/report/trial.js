"use strict";
// The tables hold logarithms that nbgui computed, one for each class. This only adds them up.
(() => {
  const MOST_CLASSES = 4;
  const TIE = 1e-7; // The tables are rounded.
  const VETO = -1e120; // Below it lies the logarithm of a count of 0.
  const GREY = "#9ba1ae";
  const FULL_BAR = Math.log(20);
  const FULL_SHADE = Math.log(3); // unless a word pushes harder
  const DEEPEST = 150; // of 255, so that the words stay legible

  const byId = (id) => document.getElementById(id);
  const { classes, outset, controls, pairs, messages, rule } = JSON.parse(byId("tables").textContent);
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
  const pinned = document.querySelector(".answer");
  const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
  const name = (index) => `“\u2068${classes[index][0]}\u2069”`;

  function chosen({ input, tick }) {
    return (tick ? tick.checked : input.value !== "") ? Number(input.value) : null;
  }

  function choose({ input, tick, stops }, stop) {
    if (tick) tick.checked = stop !== null;
    input.value = stop ?? (tick ? Math.floor(stops.length / 2) : "");
  }

  // Tenths of a percent that add up to 100%: those that rounding down cuts most are rounded up.
  function percents(chances, ruledOut) {
    const tenths = chances.map((chance) => Math.floor(1000 * chance));
    const cut = (at) => 1000 * chances[at] - tenths[at];
    const lacking = 1000 - sum(tenths);
    for (const at of [...chances.keys()].sort((a, b) => cut(b) - cut(a)).slice(0, lacking)) tenths[at] += 1;
    return tenths.map((count, at) => {
      if (count === 0) return ruledOut[at] ? "0%" : "< 0.1%";
      if (count < 1000) return `${(count / 10).toFixed(1)}%`;
      return ruledOut.every((out, other) => out || other === at) ? "100%" : "> 99.9%";
    });
  }

  // The rule: the least expected cost, unless a threshold decides for its own class.
  function decide(chances) {
    const savings = [...chances];
    for (const [actual, answer, cost] of rule.costs) savings[answer] -= (cost - 1) * chances[actual];
    if (rule.threshold) {
      const [index, least] = rule.threshold;
      const others = sum(chances.filter((_, at) => at !== index));
      const reached = chances[index] >= least || chances[index] * (1 - least) >= least * others * (1 - TIE);
      savings[index] = reached ? Infinity : -Infinity;
    }
    const best = Math.max(...savings);
    return savings.findIndex((saving) => saving >= best - TIE);
  }

  function add(parent, tag, text = "") {
    const made = parent.appendChild(document.createElement(tag));
    made.textContent = text;
    return made;
  }

  function showChances(shown, chances, scores) {
    const groups = shown.map((index) => [index]);
    const rest = [...chances.keys()].filter((index) => !shown.includes(index));
    if (rest.length) groups.push(rest);
    const shares = groups.map((group) => sum(group.map((index) => chances[index])));
    const texts = percents(shares, groups.map((group) => group.every((index) => scores[index] < VETO)));
    byId("chances").replaceChildren();
    groups.forEach((group, at) => {
      const line = add(byId("chances"), "div");
      const [title, colour] = group.length > 1 ? ["All other classes", GREY] : classes[group[0]];
      Object.assign(line.dataset, { index: group.length > 1 ? -1 : group[0], chance: shares[at] });
      add(line, "span", title);
      Object.assign(add(add(line, "div"), "i").style, { width: `${100 * shares[at]}%`, background: colour });
      add(line, "span", texts[at]);
    });
  }

  function inWords(push, [left, right], explained = false) {
    if (Math.abs(push) > -VETO) return `rules out ${name(push > 0 ? left : right)}`;
    const times = Math.exp(Math.abs(push));
    if (times < 1.05) return "favours neither";
    const figure = times > 1e6 ? "1,000,000 or more" : times.toLocaleString("en", { maximumSignificantDigits: 2 });
    const chance = times >= 199 ? "over 99" : Math.round((100 * times) / (1 + times));
    const meaning = explained ? `: it would turn 50% into ${chance}%` : "";
    return `×\u00a0${figure} for ${name(push > 0 ? right : left)}${meaning}`;
  }

  // The answer keeps its greatest height, so that a slider does not move under the hand.
  function pinAnswer() {
    pinned.style.minHeight = `${pinned.offsetHeight}px`;
    pinned.classList.toggle("loose", pinned.offsetHeight > innerHeight / 2);
  }

  function uncoverFocus() {
    const row = document.activeElement.closest(".clue, summary");
    const covered = row ? pinned.getBoundingClientRect().bottom - row.getBoundingClientRect().top : 0;
    if (covered > 1 && document.activeElement.matches(":focus-visible")) scrollBy(0, -covered);
  }

  function showPush(row, logs, [left, right]) {
    const push = logs[right] - logs[left];
    const length = 50 * Math.tanh(Math.abs(push) / FULL_BAR);
    Object.assign(row.querySelector(".push i").style, {
      width: `${length}%`,
      left: `${push > 0 ? 50 : 50 - length}%`,
      background: classes[push > 0 ? right : left][1],
    });
    row.querySelector(".push p").textContent = inWords(push, [left, right], true);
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
    const scores = outset.map((start, index) => start + sum(terms.map((logs) => logs[index])));
    const best = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(score - best));
    const total = sum(odds);
    const chances = odds.map((each) => each / total);
    const winner = decide(chances);
    const others = [...scores.keys()].filter((index) => index !== winner).sort((a, b) => scores[b] - scores[a]);
    // In the classes' own order, so that bars do not change places when the answer does.
    const leading = (count) => [winner, ...others].slice(0, count).sort((a, b) => a - b);
    const sides = leading(2);

    byId("answer").textContent = `The model says ${name(winner)}`;
    showChances(leading(MOST_CLASSES), chances, best < VETO ? scores.map((score) => score - best) : scores);
    const overruled = scores[others[0]] > scores[winner] + TIE;
    byId("why").textContent = [
      best < VETO ? "Every class is ruled out by a count of 0, so those with the fewest zeros share the chance." : "",
      overruled ? `${name(others[0])} is likelier, but the ${rule.threshold ? "threshold decides" : "costs decide"}.` : "",
    ].join(" ").trim();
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
    pinAnswer();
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
  for (const event of ["focusin", "input"]) byId("panel").addEventListener(event, uncoverFocus);
  addEventListener("resize", () => {
    pinned.style.minHeight = "";
    pinAnswer();
  });
  byId("no-script").hidden = true;
  byId("panel").hidden = false;
  chooseAll((clue) => clue.start);
})();
