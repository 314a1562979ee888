// Compare: do two sets show the same person?

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { card, heading } from "../core/elements.js";
import { moreOptions } from "../core/fields.js";
import { angle } from "../core/format.js";
import { outcomeArea, queryForm, submitButton } from "../core/forms.js";
import { failure } from "../core/problems.js";
import { numbers, thresholdFields } from "../parts/angles.js";
import { croppedFace } from "../parts/faces.js";
import { rankField, spaceChoices, spaceFields } from "../parts/settings-fields.js";
import { matchVerdict, noMatchVerdict, otherPeople, usedInput } from "../parts/verdict.js";
import { Picker } from "../sets/picker.js";
import { severalPeople, showsSeveralPeople } from "../sets/refusals.js";

const SIDES = { left: "First set", right: "Second set" };
const LISTED_ANGLES = 6; // Only the first decides. A few more show how far the sets differ.

export async function compareView() {
  const choices = await spaceChoices();
  const pickers = { left: new Picker(SIDES.left), right: new Picker(SIDES.right) };
  const outcome = outcomeArea();

  function send(values) {
    const query = { ...values, crops: true, pictures: values.space === "pixels" };
    const compare = (left, right) => call("POST", ["compare"], { query, files: { left, right } });
    const sendSecond = (left) => pickers.right.send((right) => compare(left, right), "right");
    return pickers.left.send(sendSecond, "left");
  }

  function explain(problem) {
    const { side, message } = problem;
    if (!side) return null;
    if (showsSeveralPeople(problem))
      return severalPeople(problem, pickers[side], h("p", "Each set must show one person."));
    return failure({ ...problem, message: message.replace(`In \`${side}\``, SIDES[side]) });
  }

  const form = queryForm(
    { send, show: result, explain, outcome, busy: "Comparing…" },
    h("div.columns", pickers.left.element, pickers.right.element),
    moreOptions(
      spaceFields(choices, ["embedding", "pixels", "invariant"]),
      thresholdFields(),
      rankField(),
    ),
    submitButton("Compare"),
  );
  return [
    heading("Compare", "Do two sets of pictures show the same person? Nothing is stored."),
    h("section.card", form),
    outcome,
  ];
}

function result(comparison, options) {
  const { angles, threshold, false_match_chance, false_match_rate, inputs, pictures } = comparison;
  const [smallest, ...further] = angles.slice(0, LISTED_ANGLES);
  const rows = [
    { label: "Smallest", angle: smallest, threshold, false_match_chance },
    ...further.map((radians, index) => ({ label: `Number ${index + 2}`, angle: radians })),
  ];
  const faces = [inputs.left, inputs.right].map((side) => croppedFace(usedInput(side).crop));
  const explanation = "The blends of the first set (above) and the second that are most alike.";
  return [
    h(
      "section.card.stack",
      comparison.decision === "match"
        ? matchVerdict(comparison, faces, "The same person")
        : noMatchVerdict(comparison, faces, "Not shown to be the same person", options),
      otherPeople([...inputs.left, ...inputs.right], h("p", "They were not compared.")),
      numbers("Principal angle", rows, false_match_rate),
    ),
    pictures &&
      card("Principal vectors", h("p.muted", explanation), h("div.pairs", pictures.map(pair))),
  ];
}

function pair({ left, right, angle: radians }, index) {
  const picture = (png, set) =>
    h("img", { src: `data:image/png;base64,${png}`, alt: `Vector ${index + 1} of the ${set} set` });
  const caption = h("figcaption", `Angle ${angle(radians)}`);
  return h("figure", picture(left, "first"), picture(right, "second"), caption);
}
