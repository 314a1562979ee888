// The Evaluate tab: how well does the gallery tell its people apart?

import { call } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { card, facts, folded, moment, table } from "../../core/elements.js";
import { field, moreOptions, numberInput } from "../../core/fields.js";
import { angle, odds, people, percent } from "../../core/format.js";
import { outcomeArea, queryForm, submitButton } from "../../core/forms.js";
import { session } from "../../core/session.js";
import { duplicatesCard, mislabelsCard } from "./suspects.js";

export function evaluateView(info) {
  const outcome = outcomeArea();
  const resultName = `evaluation of ${info.gallery} in ${info.fingerprint}`;

  async function send(query) {
    const evaluation = await call("POST", ["galleries", info.gallery, "evaluate"], { query });
    evaluation.made_at = new Date().toISOString();
    session.results.set(resultName, evaluation);
    return evaluation;
  }

  function show(evaluation) {
    return [summary(evaluation), mislabelsCard(info, evaluation), duplicatesCard(info, evaluation)];
  }

  const whole = (name, placeholder) => numberInput(name, { min: 1, step: 1, placeholder });
  const form = queryForm(
    { send, show, outcome, busy: "Evaluating…" },
    h(
      "p.muted",
      "This tries to recognise each person from some of their own pictures, and looks for " +
        "pictures under the wrong name. It changes nothing.",
    ),
    moreOptions(
      field("Pictures to enroll", whole("enroll_size", "Half")),
      field("Pictures to recognise from", whole("probe_size", "Half")),
      field("Repeats", whole("draws", 10)),
    ),
    submitButton("Evaluate"),
  );
  if (session.results.has(resultName)) fill(outcome, show(session.results.get(resultName)));
  return [card("How well does this gallery work?", form), outcome];
}

function summary(evaluation) {
  const outcomes = evaluation.at_own_rate?.identify;
  return h(
    "section.card.stack",
    h("p.lead", leadSentence(evaluation)),
    outcomes &&
      facts({
        "Enrolled people missed": share(outcomes.misses),
        "Strangers named": share(outcomes.false_matches),
        "Strangers allowed": odds(outcomes.false_match_rate),
      }),
    h("small", "Evaluated ", moment(evaluation.made_at)),
    evaluation.plots && folded("Show the numbers", details(evaluation)),
  );
}

function leadSentence({ needs, at_own_rate, summary }) {
  if (needs) {
    const enough = `${people(needs.subjects)} with ${needs.sources_each} or more pictures each`;
    return `This gallery is too small to measure well. That takes ${enough}.`;
  }
  if (!at_own_rate) return summary;
  const { false_match_rate, misses } = at_own_rate.identify;
  const rate = `At its false match rate of ${odds(false_match_rate)}`;
  return misses.count
    ? `${rate}, this gallery missed an enrolled person in ${percent(misses.rate)} of tries.`
    : `${rate}, this gallery recognised its people in every try.`;
}

function share({ count, trials, low, high }) {
  const tally = `${count.toLocaleString("en")} of ${trials.toLocaleString("en")} tries`;
  return [tally, h("small", ` (probably ${percent(low)} to ${percent(high)})`)];
}

function details({
  subjects,
  enroll_size,
  probe_size,
  rank1,
  match,
  non_match,
  plots,
  error_rates,
}) {
  // As an image, an SVG runs no script.
  const plot = (svg, alt) =>
    h("img.plot", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
  return [
    facts({
      Trial: `${people(subjects)}, sets of ${enroll_size} against ${probe_size}`,
      "Right person nearest": percent(rank1),
      "Median angle, same person": angle(match.median),
      "Median angle, others": angle(non_match.median),
    }),
    errorRates(error_rates),
    h(
      "div.columns",
      plot(plots.box, "Box plot of the angles between sets of the same and of different people"),
      plot(plots.det, "Misses against false matches"),
    ),
  ];
}

/** Only the rates that the trial was large enough to measure. */
function errorRates(rates) {
  const misses = (point) => (point ? percent(point.miss_rate) : "–");
  const row = (each) => [odds(each.false_match_rate), misses(each.identify), misses(each.verify)];
  const rows = rates.filter(({ identify, verify }) => identify || verify).map(row);
  return (
    rows.length > 0 && table(["False match rate", "Missed by identify", "Missed by verify"], rows)
  );
}
