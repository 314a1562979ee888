// The field of a dialog that puts faces under a name, which the server may doubt.

import { h } from "../core/dom.js";
import { checkbox } from "../core/fields.js";
import { failure } from "../core/problems.js";
import { subjectField } from "./subjects.js";

const DOUBTS = {
  different_people: (name) => `This does not look like ${name}.`,
  other_person: (name) => `This does not look like ${name}.`,
  visit_is_spoof: () => "This seems to be a printed photo, and not a live face.",
};

/**
 * Gives the `fields` "subject" and "force", and an `explain` for their form. "force" appears only
 * after the server has doubted a name, and goes again if the user changes that name.
 */
export function subjectChoice(gallery, label, attributes) {
  const name = subjectField(gallery, label, attributes);
  const override = h("div", { hidden: true }, checkbox("force", "I am sure that this is right"));
  name.addEventListener("input", () => {
    override.hidden = true;
    override.querySelector("input").checked = false;
  });

  function explain({ cause }, { subject }) {
    if (!DOUBTS[cause]) return null;
    override.hidden = false;
    return failure({ message: DOUBTS[cause](subject) }, "Check the name, or tick “I am sure”.");
  }

  return { fields: [name, override], explain };
}
