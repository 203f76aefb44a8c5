"use strict";
// Finds a text's words as the model does, and looks up their evidence.
function wordReader({ patterns, pairs, presence, lengthPower, floor, groups }) {
  const token = new RegExp(patterns.token, "gu");
  const unspaced = new RegExp(`^${patterns.unspaced}`, "u");
  const mark = new RegExp(`^${patterns.mark}*$`, "u");
  const known = new Map();
  for (const [words, ...rises] of groups) {
    const logs = [...floor];
    for (const [index, rise] of rises) logs[index] += rise;
    for (const word of words.split("\n")) known.set(word, logs);
  }
  const fold = (text) =>
    text.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().replaceAll("’", "'").replaceAll(" ", "");

  // Each word with the tokens that it is made of.
  function wordsOf(tokens) {
    return tokens.flatMap((first, at) => {
      const second = tokens[at + 1];
      const words = pairs || !mark.test(first.word) ? [[first.word, [first]]] : [];
      const joined = second && unspaced.test(first.word) && unspaced.test(second.word);
      if (second && (pairs || joined)) words.push([first.word + (joined ? "" : " ") + second.word, [first, second]]);
      return words;
    });
  }

  // The tokens' logs add up to the text's: the halves of a pair share its evidence.
  return (text) => {
    const tokens = [...text.matchAll(token)].map(({ 0: written, index }) => (
      { written, start: index, word: fold(written), logs: floor.map(() => 0), lacking: pairs || !mark.test(fold(written)) }
    ));
    const words = wordsOf(tokens);
    const repeats = new Map();
    for (const [word] of words) repeats.set(word, (repeats.get(word) ?? 0) + 1);
    const divisor = Math.max(tokens.length, 1) ** lengthPower;
    for (const [word, parts] of words) {
      const logs = known.get(word);
      if (!logs) continue;
      const share = divisor * parts.length * (presence ? repeats.get(word) : 1);
      for (const part of parts) {
        part.lacking = false;
        logs.forEach((log, index) => (part.logs[index] += log / share));
      }
    }
    const logs = floor.map((_, index) => tokens.reduce((sum, each) => sum + each.logs[index], 0));
    return { tokens, logs, lacksAny: words.some(([word]) => !known.has(word)) };
  };
}
