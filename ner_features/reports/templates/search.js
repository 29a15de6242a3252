"use strict";

// The twin of analysis/patterns.py, with the same rules. A browser test holds the two together.
const GAP = "[ -/:-@_·–—«»’]";
const MARK = "(?: \\((?:f|acronym)\\))?";
const MOST_WORDS = 12;
const SHORTEST_ROOT = 2;

function wordsOf(text) {
  const folded = text.normalize("NFKD").toLowerCase().replaceAll("ς", "σ").replace(/[\p{Mn}\p{Cf}]/gu, "");
  return folded.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function eitherScript(word, rules) {
  return [...word].map((letter) => `[${rules.alike[letter] ?? letter}]`).join("");
}

function anyCase(word, rules, bare) {
  const forms = [eitherScript(word, rules)];
  for (const [ending, [kept, ...others]] of Object.entries(rules.endings)) {
    const root = word.slice(0, -ending.length);
    if (root.length >= SHORTEST_ROOT && eitherScript(word.slice(root.length), rules) === eitherScript(ending, rules)) {
      const endings = (bare ? [...others, kept] : others).map((other) => eitherScript(other, rules));
      forms.push(`${eitherScript(root, rules)}(?:${endings.join("|")})`);
    }
  }
  return `(?:${forms.join("|")})`;
}

/** Tests of a key or alias, from the strictest to the loosest. */
function testsOf(words, rules) {
  const phrase = words.map((word) => anyCase(word, rules, words.length > 1)).join(`${GAP}*`) + MARK;
  const start = `(?:^|${GAP})`;
  const fits = (pattern) => RegExp.prototype.test.bind(new RegExp(pattern, "u"));
  // One word after another, since a single expression could backtrack for ever.
  const inOrder = (forms) => {
    const expressions = forms.map((form) => new RegExp(`${start}${form}`, "gu"));
    return (text) => {
      let place = 0;
      return expressions.every((expression) => {
        expression.lastIndex = place;
        const found = expression.test(text);
        place = expression.lastIndex;
        return found;
      });
    };
  };
  const forms = words.map((word) => `${anyCase(word, rules, true)}(?=$|${GAP})`);
  const begun = inOrder(words.map((word, place) => `(?:${forms[place]}|${eitherScript(word, rules)})`));
  const within = fits(`${start}${phrase}(?:$|${GAP})`);
  return { whole: fits(`^${phrase}$`), lastWords: fits(`${start}${phrase}$`), words: inOrder(forms), begun: (text) => within(text) || begun(text) };
}

/** As a person's name would be if its surname was typed first. */
function otherOrders(words) {
  return words.length > 1 ? [[...words.slice(1), words[0]], [words.at(-1), ...words.slice(0, -1)]] : [];
}

/** The entities that fit, best first: whole names and surnames, people surname first, parts of names, beginnings of words. */
function search(entities, typed, rules) {
  let words = wordsOf(typed);
  if (!words.length || words.length > MOST_WORDS) return [];
  const reordered = otherOrders(words).map((order) => testsOf(order, rules));
  const readings = [words, wordsOf(typed.replaceAll(".", ""))];
  while (words.length > 1 && rules.articles.includes(words[0])) readings.push((words = words.slice(1)));
  const asTyped = readings.map((reading) => testsOf(reading, rules));
  const tiers = [[], [], [], []];
  for (const entity of entities) {
    const isPerson = entity.group === "people";
    const fits = (tests, kind, texts = [entity.key, ...entity.aliases]) => tests.some((test) => texts.some(test[kind]));
    if (!fits(asTyped, "begun") && !(isPerson && fits(reordered, "begun"))) continue;
    const isWhole = fits(asTyped, "whole") || (isPerson && fits(asTyped, "lastWords", [entity.key]));
    tiers[isWhole ? 0 : isPerson && fits(reordered, "words") ? 1 : fits(asTyped, "words") ? 2 : 3].push(entity);
  }
  return tiers.flat();
}
