// The Identify tab: who is in these pictures?

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { badge, button, card, empty } from "../core/elements.js";
import { field, moreOptions, numberInput, segments } from "../core/fields.js";
import { clipTime, listed, people } from "../core/format.js";
import { outcomeArea, queryForm, submitButton } from "../core/forms.js";
import { may } from "../core/session.js";
import { numbers, thresholdFields } from "../parts/angles.js";
import { captioned, croppedFace, faceRow, subjectFace, taggedFace } from "../parts/faces.js";
import { metadataFacts, subjectLink, subjectLinks } from "../parts/subjects.js";
import { matchVerdict, noMatchVerdict, otherPeople, usedInput } from "../parts/verdict.js";
import { Picker } from "../sets/picker.js";
import { severalPeople, showsSeveralPeople } from "../sets/refusals.js";

const MODES = [
  ["identify", "One person"],
  ["identify-all", "Everyone"],
];

export function identifyView(info) {
  const canGroup = info.space === "embedding";
  const picker = new Picker("Pictures");
  const outcome = outcomeArea(
    empty("Who is this?", "Add a few pictures or a clip of the person, then press Identify."),
  );

  function send({ mode = "identify", ...options }) {
    const path = ["galleries", info.gallery, mode];
    const query = { ...options, crops: true };
    return picker.send((files) => call("POST", path, { query, files: { files } }));
  }

  function everyoneButton() {
    const onclick = () => {
      form.querySelector("[value=identify-all]").click();
      form.requestSubmit();
    };
    return canGroup && h("div", button("Identify everyone", onclick));
  }

  function show(answer) {
    if (answer.people) return everyone(info, answer.people, picker.tiles);
    const others = otherPeople(answer.inputs, everyoneButton());
    return personCard(info, answer, croppedFace(usedInput(answer.inputs).crop), others);
  }

  const explain = (problem) =>
    showsSeveralPeople(problem) && severalPeople(problem, picker, everyoneButton());
  const form = queryForm(
    { send, show, explain, outcome, busy: "Identifying…" },
    canGroup && segments("mode", "Who to identify", MODES),
    picker.element,
    moreOptions(
      thresholdFields(),
      field("Candidates to list", numberInput("top_k", { min: 1, step: 1 })),
    ),
    submitButton("Identify"),
  );
  return h("div.columns", h("section.card", form), outcome);
}

function everyone(info, found, tiles) {
  for (const tile of tiles) tile.unmark();
  const cards = found.map((person, position) => {
    const nameless = person.cause === "suspended" ? "bad" : "warning";
    const tone = person.subject === null ? nameless : "good";
    for (const [index, sightings] of Map.groupBy(person.sightings, (each) => each.index)) {
      tiles[index].mark(sightings[0], tone, position + 1);
    }
    const [first, ...more] = person.sightings;
    const face = taggedFace(first.crop, tone, position + 1);
    return personCard(info, person, face, appearances(person), faceRow(more));
  });
  const named = found.filter(({ subject }) => subject !== null).length;
  return [card(`${people(found.length)} seen, ${named} recognised`, nameList(info, found)), cards];
}

/** The suspended come first, since someone has to act on them. */
function nameList({ gallery }, found) {
  const item = (person, ...content) => h("li", { value: found.indexOf(person) + 1 }, content);
  const suspended = found.filter(({ cause }) => cause === "suspended");
  const named = found.filter(({ subject }) => subject !== null);
  named.sort((a, b) => a.subject.localeCompare(b.subject));
  return h(
    "ol.names",
    suspended.map((person) => item(person, badge("Suspended", "bad"))),
    named.map((person) => item(person, subjectLink(gallery, person.subject))),
  );
}

function appearances({ appearances }) {
  const spans = appearances.map(({ start, end }) => `${clipTime(start)}–${clipTime(end)}`);
  return spans.length > 0 && h("p.muted", "In view ", listed(spans));
}

function personCard(info, ranking, face, ...more) {
  const { subject, tied, resembles, candidates, false_match_rate: rate } = ranking;
  const match = candidates.find((candidate) => candidate.subject === subject);
  const link = (name) => subjectLink(info.gallery, name);
  const row = (candidate) => ({ ...candidate, label: link(candidate.subject) });
  const shown =
    subject === null
      ? noMatchVerdict(ranking, face, "Not recognised", info)
      : matchVerdict(ranking, [face, enrolledFace(info, subject)], link(subject));
  return h(
    "section.card.stack",
    shown,
    tied.length > 0 && h("p", "It could be ", subjectLinks(info.gallery, tied, "or"), "."),
    resembles !== null && h("p", "It seems to show ", link(resembles), "."),
    match && metadataFacts(match.metadata),
    more,
    candidates.length > 0 && numbers("Nearest", candidates.map(row), rate),
  );
}

/** The kept face of a subject, for the user to check the match against. */
function enrolledFace({ gallery, keep_faces }, subject) {
  return keep_faces && may("enroll") && captioned(subjectFace(gallery, subject), "Enrolled");
}
