// A decision as the user first sees it: a face, a few large words, and how sure they are.

import { h } from "../core/dom.js";
import { badge, notice } from "../core/elements.js";
import { icon } from "../core/icons.js";
import { inPlainWords } from "../core/problems.js";
import { certaintySentence, strengthOf } from "./certainty.js";
import { faceRow } from "./faces.js";

const ICONS = { good: "check", accent: "check", warning: "question", bad: "warning" };
const PRINT = {
  title: "Printed photo",
  label: ["Not a live face", "bad"],
  text: "Nobody is named from a picture of a picture.",
};
const UNDECIDED = { title: "Cannot decide", label: ["No decision", "warning"] };
const WRONG_CROP =
  "“Already cropped to the face” takes the whole picture as the face. For ordinary photos, " +
  "“Find the face” is needed.";
const WRONG_METHOD =
  "This method misses most people unless their pictures were taken in the same way, so it may " +
  "still be the same person. The face model suits ordinary photos.";
const CAUSES = {
  too_far: { text: "The faces are not alike enough. More or clearer pictures may help." },
  poor_faces: {
    text: "The faces are too small, blurred or covered to tell. Try clearer pictures.",
  },
  tie: {
    title: "Cannot tell who",
    text: "Several enrolled people are equally alike. If they are one person, merge them.",
  },
  not_live: {
    title: "May be a photo",
    text: "It is not clear that this is a live face. Try a short clip, with room around the face.",
  },
  suspended: {
    title: "Suspended",
    label: ["Not named", "bad"],
    text: "This is the face of someone who is suspended. They are not named until reinstated.",
  },
  unconfirmed: {
    title: "Not confirmed",
    text:
      "The face matches only unconfirmed pictures, which were added with a key that may only " +
      "add. Someone who manages people can confirm them by enrolling them again.",
  },
  too_few_subjects: {
    ...UNDECIDED,
    text: "This method needs more enrolled people. Until then, set the largest angle under Options.",
  },
  not_aligned: { ...UNDECIDED, text: WRONG_CROP },
};

/** `faces` are elements, and `label` is the text and tone of the badge above the title. */
export function verdict({ faces, label: [text, tone], title }, ...lines) {
  return h(
    "header.verdict",
    { class: tone },
    h("div.verdict-faces", faces),
    h("div.words", badge([icon(ICONS[tone]), text], tone), h("h2", title), lines),
  );
}

/** The rate is null if the user set a threshold of their own. */
export function matchVerdict({ false_match_chance: chance, false_match_rate: rate }, faces, title) {
  const label = rate === null ? ["Within your own threshold", "warning"] : strengthOf(chance);
  return verdict({ faces, label, title }, certaintySentence(chance));
}

/**
 * `title` is for the usual case, in which the faces are not alike enough. The last argument is the
 * gallery, or without one the options of the comparison.
 */
export function noMatchVerdict({ cause, reason, liveness }, faces, title, settings) {
  const { text, ...words } = {
    title,
    label: ["No match", "warning"],
    ...(liveness?.verdict === "spoof" ? PRINT : CAUSES[cause]),
  };
  const why = blameSettings(cause, settings) || text || inPlainWords(reason);
  return verdict({ faces, ...words }, h("p", why));
}

function blameSettings(cause, { gallery, space, crop }) {
  if (cause === "too_few_subjects" && !gallery) {
    return "This method cannot judge two sets alone. Under Options, choose the face model or set the largest angle.";
  }
  if (cause !== "too_far") return null;
  const reasons = [space !== "embedding" && WRONG_METHOD, crop === "aligned" && WRONG_CROP];
  return reasons.filter(Boolean).join(" ");
}

/** The input whose face stands for the set. */
export function usedInput(inputs) {
  return inputs.find(({ status }) => status === "used");
}

/** A notice of the people in a set whom the answer is not about, if there are any. */
export function otherPeople(inputs, ...advice) {
  const leftOut = inputs.filter(({ status }) => status === "other_person");
  const faces = [...leftOut, ...inputs.flatMap(({ others }) => others)];
  const title = "Someone else is in the pictures too.";
  return faces.length > 0 && notice("warning", title, h("div.stack", faceRow(faces), advice));
}
