import { call } from "../core/api.js";
import { card, facts, h, table } from "../core/dom.js";
import { angle, count, percent } from "../core/format.js";
import { field, form, numberInput, outcomeArea, submitButton } from "../core/forms.js";
import { linkTo, subjectPlace } from "../core/navigation.js";

export function evaluateView({ gallery }) {
  const outcome = outcomeArea();

  async function send(query) {
    const evaluation = await call("POST", ["galleries", gallery, "evaluate"], { query });
    const link = (subject) => linkTo(subjectPlace(gallery, subject), subject);
    return [
      summary(evaluation),
      errorRates(evaluation),
      h("div.columns", duplicates(evaluation, link), mislabels(evaluation, link)),
    ];
  }

  const whole = (name, placeholder) => numberInput(name, { min: 1, step: 1, placeholder });
  const inputs = form(
    { send, outcome, busy: "Evaluating…" },
    h("p.muted", "Each subject's samples are split at random into an enrolled set and a probe."),
    h(
      "div.fields",
      field("Enrolled set size", whole("enroll_size", "half")),
      field("Probe size", whole("probe_size", "half")),
      field("Draws", whole("draws", 10)),
    ),
    submitButton("Evaluate"),
  );
  return [card("How well are the subjects told apart?", inputs), outcome];
}

function summary({ subjects, enroll_size, probe_size, rank1, overlaps, match, non_match, plots }) {
  // As an image, an SVG runs no script.
  const plot = (svg, alt) =>
    h("img.plot", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
  return card(
    `${count(subjects, "subject")}, sets of ${enroll_size} against ${probe_size}`,
    facts({
      "Right subject nearest": percent(rank1),
      Overlaps: `${overlaps} of ${match.count}`,
      "Median angle, same person": angle(match.median),
      "Median angle, others": angle(non_match.median),
    }),
    h(
      "div.columns",
      plot(plots.box, "Box plot of the angles between sets of the same and of different people"),
      plot(plots.det, "Misses against false matches"),
    ),
  );
}

function errorRates({ error_rates }) {
  const misses = (point) =>
    point
      ? [percent(point.miss_rate), h("small", ` at ${angle(point.threshold)}`)]
      : h("small", "too few trials");
  const row = (rates) => [
    percent(rates.false_match_rate),
    misses(rates.verify),
    misses(rates.identify),
  ];
  return card(
    "Misses, and the threshold that gives them",
    table(["False matches", "Verifying", "Identifying"], error_rates.map(row)),
  );
}

function duplicates({ duplicates: found, examined }, link) {
  const row = (pair) => [...pair.subjects.map(link), angle(pair.angle)];
  return card(
    "Suspected duplicates",
    found.length ? table(["Subject", "Seems to be", "Angle"], found.map(row)) : none(examined),
  );
}

function mislabels({ mislabels: found, examined }, link) {
  const row = (each) => [
    link(each.subject),
    each.name ?? h("code", each.sample),
    each.resembles === null ? h("small", "no one") : link(each.resembles),
    angle(each.angle),
  ];
  return card(
    "Suspected mislabels",
    found.length
      ? table(["Subject", "Sample", "Resembles", "Angle"], found.map(row))
      : none(examined),
  );
}

function none(examined) {
  return h("p.muted", `None among ${count(examined, "subject")}.`);
}
