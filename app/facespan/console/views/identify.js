import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { empty } from "../core/feedback.js";
import { clipTime, count } from "../core/format.js";
import { field, form, moreOptions, numberInput, outcomeArea, submitButton } from "../core/forms.js";
import { Picker } from "../parts/picker.js";
import {
  candidateChart,
  decisionHeading,
  legend,
  thresholdFields,
  toneOf,
} from "../parts/ranking.js";

const CLOSE_UPS = 5; // Of each person: as many as fit in a row on a phone.
const CROWD_CANDIDATES = 2; // The nearest and its rival, so that many people fit on a screen.

export function identifyView({ gallery, space }) {
  const picker = new Picker("Pictures");
  const outcome = outcomeArea(
    empty("Who is this?", "Add a few pictures or a clip. The nearest subjects will show here."),
  );

  async function send({ route = "identify", ...query }) {
    if (route === "identify-all") query.top_k ??= CROWD_CANDIDATES;
    const path = ["galleries", gallery, route];
    const answer = await picker.send((files) => call("POST", path, { query, files: { files } }));
    if (answer.people) return crowd(gallery, answer.people, picker.tiles);
    return onePerson(gallery, space, answer);
  }

  const inputs = form(
    { send, outcome, busy: "Identifying…" },
    space === "embedding" && routeChoice(),
    picker.element,
    moreOptions(
      thresholdFields(),
      field("Candidates", numberInput("top_k", { min: 1, step: 1, placeholder: "default" })),
    ),
    submitButton("Identify"),
  );
  return h("div.columns", h("section.card", inputs), outcome);
}

function routeChoice() {
  const option = (value, label, checked) =>
    h("label", h("input", { type: "radio", name: "route", value, checked }), label);
  return h(
    "div.segments",
    { role: "radiogroup", "aria-label": "Who to identify" },
    option("identify", "One person", true),
    option("identify-all", "Everyone"),
  );
}

function ranking(gallery, { decision, subject, reason, candidates }, number, sightings) {
  const tag = number && h("span.number", { class: toneOf(decision) }, number);
  const advice = decision === "uncalibrated" ? `${reason} Its field is under Options.` : reason;
  return h(
    "section.card.stack",
    decisionHeading(decision, [tag, subject ?? "Not named"], advice),
    sightings,
    candidateChart(gallery, candidates),
  );
}

function onePerson(gallery, space, answer) {
  const isGroup = space === "embedding" && answer.inputs.some(({ box, faces }) => box && faces > 1);
  return [
    ranking(gallery, answer),
    isGroup && h("p", "Only the boxed faces were used. “Everyone” identifies the others too."),
    legend(answer.decision),
  ];
}

function crowd(gallery, people, tiles) {
  for (const tile of tiles) tile.unmark();
  const cards = people.map((person, place) => {
    for (const { index, box, time } of person.sightings) {
      if (box && time === null) tiles[index].mark(box, toneOf(person.decision), place + 1);
    }
    return ranking(gallery, person, place + 1, closeUps(person.sightings, tiles));
  });
  const named = people.filter(({ subject }) => subject !== null).length;
  return [
    h("p", `${count(people.length, "person", "people")} seen, ${named} named.`),
    cards,
    legend(),
  ];
}

function closeUps(sightings, tiles) {
  const stride = Math.ceil(sightings.length / CLOSE_UPS);
  const shown = sightings.filter(({ box }, place) => box && place % stride === 0);
  const figure = ({ index, name, box, time }) =>
    h(
      "figure",
      { title: name },
      tiles[index].closeUp(box, time),
      time !== null && h("figcaption", clipTime(time)),
    );
  return h("div.close-ups", shown.map(figure));
}
