// The Evaluate tab: how well does the gallery tell its people apart?

import { call } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { badge, card, facts, folded, loading, notice, table } from "../../core/elements.js";
import { field, moreOptions, numberInput } from "../../core/fields.js";
import { angle, odds, people, percent } from "../../core/format.js";
import { outcomeArea, submitButton, valuesOf } from "../../core/forms.js";
import { live } from "../../core/live.js";
import { currentQuery, refresh, setQuery } from "../../core/navigation.js";
import { inPlainWords } from "../../core/problems.js";
import { duplicatesCard, mislabelsCard } from "./suspects.js";

/** The address holds the options, so Back evaluates again, as does each correction. */
export function evaluateView(info) {
  const { run, ...query } = currentQuery();
  const outcome = outcomeArea(run && loading("Evaluating…"));
  const load = () => call("POST", ["galleries", info.gallery, "evaluate"], { query });
  const draw = (evaluation) => [
    summary(evaluation),
    evaluation.groups.length > 0 && groupsCard(query.group_by, evaluation.groups),
    mislabelsCard(info, evaluation),
    duplicatesCard(info, evaluation),
  ];
  if (run) live(load, draw, { pauseMs: null }).then((shown) => fill(outcome, shown));

  function onsubmit(event) {
    event.preventDefault();
    setQuery({ ...valuesOf(form), run: true });
    refresh();
  }

  const whole = (name, placeholder, max) =>
    numberInput(name, { min: 1, max, step: 1, placeholder, value: query[name] });
  const detail = h("input", { name: "group_by", placeholder: "Site", value: query.group_by });
  const options = moreOptions(
    field("Split by a detail", detail, "Gives the errors for each of its values."),
    field("Pictures to enroll", whole("enroll_size", "Half", 32)),
    field("Pictures to recognise from", whole("probe_size", "Half", 32)),
    field("Repeats", whole("draws", 10, 20)),
  );
  options.open = Object.keys(query).length > 0;
  const form = h(
    "form.stack",
    { onsubmit },
    h(
      "p.muted",
      "This tries to recognise each person from some of their own pictures, and looks for " +
        "pictures under the wrong name. It changes nothing.",
    ),
    options,
    submitButton("Evaluate"),
  );
  return [card("How well does this gallery work?", form), outcome];
}

function summary(evaluation) {
  const outcomes = evaluation.at_own_rate?.identify;
  return h(
    "section.card.stack",
    h("p.lead", leadSentence(evaluation)),
    outcomes && overRateNotice(outcomes),
    outcomes &&
      facts({
        "Enrolled people missed": outcomes.misses && share(outcomes.misses),
        "Strangers named": share(outcomes.false_matches),
        "Strangers allowed": odds(outcomes.false_match_rate),
      }),
    evaluation.plots && folded("Show the numbers", details(evaluation)),
  );
}

function leadSentence({ needs, at_own_rate, summary }) {
  if (needs) {
    const enough = `${people(needs.subjects)} with ${needs.sources_each} or more pictures each`;
    return `This gallery is too small to measure well. That takes ${enough}.`;
  }
  if (!at_own_rate?.identify.misses) return inPlainWords(summary);
  const { misses, false_matches } = at_own_rate.identify;
  const often = ({ count, rate }) => (count ? `${percent(rate)} of tries` : "no try");
  return `This gallery missed an enrolled person in ${often(misses)}, and named a stranger in ${often(false_matches)}.`;
}

function overRateNotice({ false_matches: { rate, low }, false_match_rate: allowed }) {
  const times = Math.round(rate / allowed);
  const isSure = low > allowed;
  if (!isSure && times < 2) return null;
  return notice(
    isSure ? "bad" : "warning",
    `Strangers were named ${times < 2 ? "more often than" : `${times} times as often as`} allowed.`,
    h(
      "p",
      !isSure && "With so few people, that may be chance. ",
      "Correct what is listed below, and if that does not help, set a stricter rate under Settings.",
    ),
  );
}

function groupsCard(detail, groups) {
  const row = ({ value, subjects, identify, too_small, over_rate }) => [
    h(
      "div.row",
      value ?? "No value",
      over_rate && badge("Over the rate", "bad"),
      too_small && badge("Too few"),
    ),
    subjects.toLocaleString("en"),
    identify.misses ? share(identify.misses) : "–",
    share(identify.false_matches),
  ];
  return card(
    `By ${detail}`,
    table([detail, "People", "Missed", "Strangers named"], groups.map(row)),
  );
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
  const misses = (point) => (point?.misses ? percent(point.miss_rate) : "–");
  const row = (each) => [odds(each.false_match_rate), misses(each.identify), misses(each.verify)];
  const rows = rates.filter(({ identify, verify }) => identify || verify).map(row);
  return (
    rows.length > 0 && table(["False match rate", "Missed by identify", "Missed by verify"], rows)
  );
}
