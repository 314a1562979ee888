// The field of a dialog that puts faces under a name, which the server may doubt.

import { fill, h } from "../core/dom.js";
import { button } from "../core/elements.js";
import { checkbox } from "../core/fields.js";
import { failure } from "../core/problems.js";
import { doubtOf } from "./doubts.js";
import { similarNamesNotice, subjectField } from "./subjects.js";

/**
 * Gives the `fields` "subject" and "force", and an `explain` for their form. "force" appears only
 * after the server has doubted a name, and goes again if the user changes that name.
 * `newPerson(subject)` is the effect of enrolling a new name, which may be a misspelt old one.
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

  function use(enrolled) {
    const input = name.querySelector("input");
    input.value = enrolled;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    input.focus();
    input.form.requestSubmit();
  }

  function newPerson({ subject, similar_names }) {
    const offers = similar_names.map((each) => button(`It is ${each}`, () => use(each)));
    return [
      h("p", `${subject} is enrolled as a new person.`),
      similarNamesNotice(gallery, similar_names, offers),
    ];
  }

  return { fields: [name, override], explain, newPerson };
}
