// A subject's link, metadata and name field. Links and suggestions need the scope `enroll`.

import { read } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { facts, notice } from "../core/elements.js";
import { field, nameInput } from "../core/fields.js";
import { count, listed, people } from "../core/format.js";
import { linkTo, subjectPlace } from "../core/navigation.js";
import { may } from "../core/session.js";

const SUGGESTIONS = 8;
const TYPING_MS = 200;

let fieldsMade = 0;

export function subjectLink(gallery, subject) {
  return may("enroll") ? linkTo(subjectPlace(gallery, subject), subject) : subject;
}

export function subjectLinks(gallery, subjects, word) {
  const links = subjects.map((subject) => subjectLink(gallery, subject));
  return listed(links, word);
}

/** Gives `send(name)`, or if that name is enrolled in other capitals, sends that spelling. */
export function asEnrolled(name, send) {
  return send(name).catch((problem) => {
    const { cause, subject, similar_names } = problem;
    const isMisspelt = cause === "subject_not_found" && subject === name.normalize();
    if (isMisspelt && similar_names.length === 1) return send(similar_names[0]);
    throw problem;
  });
}

export function similarNamesNotice(gallery, names, ...advice) {
  const title = "A very similar name is enrolled already.";
  return names.length > 0 && notice("warning", title, h("p", subjectLinks(gallery, names)), advice);
}

/** How many subjects a gallery has. */
export function contentsOf({ archive, subjects }) {
  return archive ? count(subjects, "appearance") : people(subjects);
}

/** A metadata value as the user reads and edits it: text as it is, and anything else as JSON. */
export function metadataText(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function metadataFacts(metadata) {
  const entries = Object.entries(metadata).map(([name, value]) => [name, metadataText(value)]);
  return facts(Object.fromEntries(entries));
}

/** A field called "subject", which suggests enrolled names as the user types. */
export function subjectField(gallery, label, { hint, ...attributes } = {}) {
  const list = h("datalist", { id: `subjects-${++fieldsMade}` });
  const input = nameInput("subject", { list: list.id, ...attributes });

  async function suggest(search) {
    const query = { search, limit: SUGGESTIONS, total: false };
    const page = await read(["galleries", gallery, "subjects"], query).catch(() => null);
    const option = ({ subject }) => h("option", { value: subject });
    fill(list, page?.subjects.map(option));
  }

  if (may("enroll")) onTyped(input, suggest);
  return field(label, [input, list], hint);
}

/** Call `react` with an input's text whenever the user pauses in typing it. */
export function onTyped(input, react) {
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => input.isConnected && react(input.value.trim()), TYPING_MS);
  });
}
