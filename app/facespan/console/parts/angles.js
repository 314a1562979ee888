// The numbers behind a decision, and the fields that change how strict it is.

import { h } from "../core/dom.js";
import { folded, table } from "../core/elements.js";
import { field, numberInput } from "../core/fields.js";
import { angle, odds } from "../core/format.js";
import { chanceText } from "./certainty.js";
import { rateField } from "./settings-fields.js";

/** Each row has a `label`, an `angle`, and perhaps a `threshold` and a `false_match_chance`. */
export function numbers(heading, rows, rate, ...more) {
  const orDash = (value, format) => (typeof value === "number" ? format(value) : "–");
  const cells = (row) => [
    row.label,
    angle(row.angle),
    orDash(row.threshold, angle),
    orDash(row.false_match_chance, chanceText),
  ];
  return folded(
    "Show the numbers",
    table([heading, "Angle", "Threshold", "Chance"], rows.map(cells)),
    h(
      "small",
      "A smaller angle, in radians, means more alike, and a match needs one within the threshold. ",
      "The chance is that of a stranger coming as near.",
      rate && ` The threshold allows ${odds(rate)}.`,
    ),
    more,
  );
}

export function thresholdFields() {
  const [rate, largest] = [rateField("As usual"), numberInput("max_angle")];
  // The server takes one or the other.
  rate.oninput = () => (largest.value = "");
  largest.oninput = () => (rate.querySelector("select").value = "");
  return [rate, field("Or the largest angle", largest, "A threshold of your own, in radians.")];
}
