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
  sample_not_found: "Someone else may have moved or erased it. Reload the page.",
  gallery_not_found: "It may have been erased. The galleries that exist are under Galleries.",
  subject_not_found: "Check the name. They may also have been renamed, merged or erased.",
  nothing_usable: "Each picture says why it was left out.",
  overloaded: "Wait a moment, then try again.",
};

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

export function failure(error, advice) {
  advice ||= error.advice ?? ADVICE[error.cause] ?? ADVICE[error.code];
  return alertNotice("bad", error.message, advice && h("p", withCode(advice)));
}

/** A failure that stands in the place of a view. */
export function failedView(error) {
  const shown = failure(error);
  if (isTemporary(error)) shown.append(button("Try again", refresh));
  return shown;
}
