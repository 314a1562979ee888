// How sure a match is, in words. `chance` is a false_match_chance.

import { h } from "../core/dom.js";
import { odds } from "../core/format.js";

const VERY_STRONG = 1e-6;
const STRONG = 1e-4;
const LIKELY = 1e-2;
const EVEN = 0.5;

/** The text and tone of a badge. */
export function strengthOf(chance) {
  if (typeof chance !== "number") return ["Match", "good"];
  if (chance <= VERY_STRONG) return ["Very strong match", "good"];
  if (chance <= STRONG) return ["Strong match", "good"];
  return chance <= LIKELY ? ["Likely match", "accent"] : ["Weak match", "warning"];
}

/** Chances under one in a million are too small to have been measured, so none is quoted. */
export function chanceText(chance) {
  if (chance > EVEN) return "over 1 in 2";
  return chance <= VERY_STRONG ? `under ${odds(VERY_STRONG)}` : odds(chance);
}

export function certaintySentence(chance) {
  if (typeof chance !== "number") return null;
  const check = chance > STRONG && " Check by eye if it matters.";
  return h("p", `The chance that a stranger looks this alike is ${chanceText(chance)}.`, check);
}
