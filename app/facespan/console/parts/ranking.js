// Decisions, and angles drawn against their thresholds.

import { badge, h, styled } from "../core/dom.js";
import { withCode } from "../core/feedback.js";
import { angle } from "../core/format.js";
import { field, numberInput } from "../core/forms.js";
import { linkTo, subjectPlace } from "../core/navigation.js";

const DECISIONS = {
  match: ["Match", "good"],
  unknown: ["Unknown", "warning"],
  uncalibrated: ["Uncalibrated", null],
};
const AXIS_HEADROOM = 1.08; // Keeps the largest mark off the end of the axis.

export function toneOf(decision) {
  return DECISIONS[decision][1];
}

export function decisionHeading(decision, title, reason) {
  const summary = reason && h("p.muted", withCode(reason));
  return h("header.decision", h("div.row", h("h2", title), badge(...DECISIONS[decision])), summary);
}

export function candidateChart(gallery, candidates) {
  const row = ({ subject, ...numbers }) => ({
    label: linkTo(subjectPlace(gallery, subject), subject),
    ...numbers,
  });
  return candidates.length > 0 && angleChart(candidates.map(row));
}

/** Each row has a `label`, an `angle` and perhaps a `threshold`. All share one axis. */
export function angleChart(rows) {
  const marks = rows.flatMap((row) => [row.angle, row.threshold ?? 0]);
  const end = AXIS_HEADROOM * Math.max(...marks) || 1;
  return h(
    "ol.angles",
    rows.map((row) => angleRow(row, end)),
  );
}

export function legend(decision) {
  const shading = decision !== "uncalibrated" && " The shaded part is within the threshold.";
  return h("small", "Angles in radians: the smaller, the more alike.", shading);
}

export function thresholdFields() {
  return [
    field(
      "False match rate",
      numberInput("false_match_rate", { max: 1, placeholder: "default" }),
      "The chance that a stranger matches, such as 0.001.",
    ),
    field(
      "Or the largest angle",
      numberInput("max_angle"),
      "A threshold of your own (max_angle), in radians.",
    ),
  ];
}

function hasThreshold(row) {
  return typeof row.threshold === "number";
}

function angleRow(row, end) {
  const passes = hasThreshold(row) && row.angle <= row.threshold;
  const limit = hasThreshold(row) && h("small", ` ${passes ? "≤" : ">"} ${angle(row.threshold)}`);
  const track = h(
    "div.track",
    hasThreshold(row) && styled(h("div.within"), { at: row.threshold / end }),
    styled(h("div.dot"), { at: row.angle / end }),
  );
  const numbers = h("span.numbers", angle(row.angle), limit);
  return h("li", { class: passes && "good" }, h("span", row.label), numbers, track);
}
