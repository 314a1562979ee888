import { call } from "../core/api.js";
import { card, h, heading } from "../core/dom.js";
import { angle } from "../core/format.js";
import { form, moreOptions, outcomeArea, submitButton } from "../core/forms.js";
import { Picker } from "../parts/picker.js";
import { angleChart, decisionHeading, legend, thresholdFields } from "../parts/ranking.js";
import { rankField, spaceFields } from "../parts/space.js";

const CHARTED_ANGLES = 6; // Only the first decides; a few more show how the sets part.
const VERDICTS = {
  match: ["The same person"],
  unknown: ["Not shown to be the same person", "The smallest angle is past the threshold."],
  uncalibrated: ["No decision", "This space has no threshold of its own. Set one under Options."],
};

export function compareView() {
  const [first, second] = [new Picker("First set"), new Picker("Second set")];
  const outcome = outcomeArea();

  async function send(values) {
    const query = { ...values, pictures: values.space === "pixels" };
    const compare = (left, right) => call("POST", ["compare"], { query, files: { left, right } });
    const sendSecond = (left) => second.send((right) => compare(left, right), "right");
    return result(await first.send(sendSecond, "left"));
  }

  const inputs = form(
    { send, outcome, busy: "Comparing…" },
    h("div.columns", first.element, second.element),
    spaceFields(["embedding", "pixels", "invariant"]),
    moreOptions(thresholdFields(), rankField()),
    submitButton("Compare"),
  );
  return [
    heading("Compare", "Do two sets show the same person? Nothing is stored."),
    h("section.card", inputs),
    outcome,
  ];
}

function result({ decision, angles, threshold, pictures }) {
  const rows = angles.slice(0, CHARTED_ANGLES).map((radians, place) => ({
    label: place ? `Angle ${place + 1}` : "Smallest angle",
    angle: radians,
    threshold: place ? null : threshold,
  }));
  const verdict = decisionHeading(decision, ...VERDICTS[decision]);
  const explanation = pictures
    ? "The mixtures of the first set (above) and of the second (below) that lie closest."
    : "Compare in the space pixels to see them as pictures.";
  return h(
    "div.columns",
    h("section.card.stack", verdict, angleChart(rows), legend(decision)),
    card(
      "Principal vectors",
      h("p.muted", explanation),
      pictures && h("div.pairs", pictures.map(pair)),
    ),
  );
}

function pair({ left, right, angle: radians }, place) {
  const picture = (png, set) =>
    h("img", { src: `data:image/png;base64,${png}`, alt: `Vector ${place + 1} of the ${set} set` });
  const caption = h("figcaption", `Angle ${angle(radians)}`);
  return h("figure", picture(left, "first"), picture(right, "second"), caption);
}
