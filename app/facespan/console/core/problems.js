// Failures in plain words: the server's `message`, followed by what to do in the console.

import { h } from "./dom.js";
import { alertNotice, button, withCode } from "./elements.js";
import { refresh } from "./navigation.js";

// By a problem's `cause`, or else its `code`.
const ADVICE = {
  forbidden: "Sign out to use another key.",
  gallery_exists: "Choose another name.",
  needs_rebuild: "An administrator can rebuild the gallery under Settings.",
  models_unavailable: "An administrator can fetch them with `facespan models download`.",
  sample_not_found: "Someone else may have moved or erased it.",
  gallery_not_found: "It may have been erased. The galleries that exist are under Galleries.",
  subject_not_found: "Check the name. They may also have been renamed, merged or erased.",
  nothing_usable: "Each picture says why it was left out.",
  overloaded: "Wait a moment, then try again.",
};

// The console's words for the API's.
const WORDS = {
  subject: "person",
  subjects: "people",
  sample: "picture",
  samples: "pictures",
  metadata: "details",
};
const QUOTED_OR_WORD = /(?<!\w)'.*?'(?!\w)|“.*?”|`.*?`|\w+/g;

/** A failure with the members of a problem+json answer, and perhaps the console's own `advice`. */
export class Problem extends Error {
  constructor(members) {
    super(members.message);
    Object.assign(this, members);
  }
}

/** Whether the same request may succeed later. */
export function isTemporary(error) {
  return error instanceof Problem && !(error.status < 500);
}

/** The console's own messages stay as they are, and so do names, which the server quotes. */
export function messageOf({ code, message }) {
  return code ? inPlainWords(message) : message;
}

export function inPlainWords(text) {
  return text.replace(QUOTED_OR_WORD, (word) => {
    if (!Object.hasOwn(WORDS, word.toLowerCase())) return word;
    const plain = WORDS[word.toLowerCase()];
    return word === word.toLowerCase() ? plain : plain[0].toUpperCase() + plain.slice(1);
  });
}

export function failure(error, advice) {
  advice ||= error.advice ?? ADVICE[error.cause] ?? ADVICE[error.code];
  return alertNotice("bad", withCode(messageOf(error)), advice && h("p", withCode(advice)));
}

/** A failure that stands in the place of a view. */
export function failedView(error) {
  const shown = failure(error);
  if (isTemporary(error)) shown.append(button("Try again", refresh));
  return shown;
}
