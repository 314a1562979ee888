// The field of a dialog that puts faces under a name, which the server may doubt.

import { fill, h } from "../core/dom.js";
import { checkbox } from "../core/fields.js";
import { failure } from "../core/problems.js";
import { doubtOf } from "./doubts.js";
import { subjectField } from "./subjects.js";

/**
 * Gives the `fields` "subject" and "force", and an `explain` for their form. "force" appears only
 * after the server has doubted a name, and goes again if the user changes that name.
 */
export function subjectChoice(gallery, label, attributes) {
  const name = subjectField(gallery, label, attributes);
  const override = h("div");
  name.addEventListener("input", () => fill(override));

  function explain(problem, { subject }) {
    const doubt = doubtOf(problem, subject);
    if (!doubt) return null;
    // The advice stands beside the box, since ticking it clears the outcome.
    fill(override, doubt.claim && checkbox("force", doubt.claim, { hint: doubt.advice }));
    return failure(doubt, doubt.claim && "Check the name, or tick “I am sure”.");
  }

  return { fields: [name, override], explain };
}
