// The Search tab: where and when does this person appear?

import { call, read } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { empty } from "../../core/elements.js";
import { field, moreOptions, segments, select } from "../../core/fields.js";
import { outcomeArea, queryForm, submitButton } from "../../core/forms.js";
import { currentQuery } from "../../core/navigation.js";
import { failure } from "../../core/problems.js";
import { rateField } from "../../parts/settings-fields.js";
import { asEnrolled, subjectField } from "../../parts/subjects.js";
import { Picker } from "../../sets/picker.js";
import { severalPeople, showsSeveralPeople } from "../../sets/refusals.js";
import { results } from "./results.js";
import { archiveSource, visitsSource } from "./sources.js";

const LIMIT = 1000; // Each match comes with its face, of about 4 kB.
const REFUSALS = {
  uncalibrated: "This method needs more enrolled people before it can search.",
};
const PERSON_REFUSALS = {
  subject_not_found: "Nobody of that name is enrolled there.",
  subject_suspended: "They are suspended. To search for them, reinstate them first.",
  no_samples: "They have no pictures to search with.",
};

export async function searchView(info) {
  const source = info.archive ? archiveSource(info.gallery) : visitsSource(info.gallery);
  const picker = new Picker("Pictures of the person");
  const probe = await probeFields(info, picker);
  const outcome = outcomeArea(empty(source.purpose, "Each search is recorded in the audit log."));
  let confirmed = [];
  let shown = new AbortController();

  async function send(values) {
    shown.abort();
    const { signal } = (shown = new AbortController());
    return results(source, await search(values), values, searchAgain, signal);
  }

  function search({ by, ...options }) {
    const query = { ...options, confirmed, limit: LIMIT, crops: true };
    if (by === "person")
      return asEnrolled(query.subject, (subject) =>
        call("POST", source.path, { query: { ...query, subject } }),
      );
    return picker.send((files) => call("POST", source.path, { query, files: { files } }));
  }

  /** What the user has confirmed holds for this one search, so it never outlives its person. */
  function searchAgain(ids) {
    confirmed = ids;
    form.requestSubmit();
    confirmed = [];
  }

  function explain(problem, { by }) {
    if (showsSeveralPeople(problem)) return severalPeople(problem, picker);
    const message = (by === "person" && PERSON_REFUSALS[problem.cause]) || REFUSALS[problem.cause];
    return message && failure({ message });
  }

  const form = queryForm(
    { send, show: (element) => element, explain, outcome, busy: "Searching…" },
    probe,
    moreOptions(rateField("As usual")),
    submitButton("Search"),
  );
  form.addEventListener("input", () => shown.abort());
  return h("div.columns.search", h("section.card", form), outcome);
}

/** The choice between pictures and an enrolled person, followed by the chosen one's fields. */
async function probeFields(info, picker) {
  const { galleries } = await read(["galleries"]);
  const homes = galleries
    .filter(({ archive, subjects }) => subjects > 0 && !archive)
    .filter(({ fingerprint }) => fingerprint === info.fingerprint)
    .map(({ gallery }) => gallery);
  const { subject, subject_gallery = info.gallery } = currentQuery();
  const ways = [
    info.space !== "vectors" && ["pictures", "Pictures"],
    homes.length > 0 && ["person", "Enrolled person"],
  ].filter(Boolean);
  const fields = {
    pictures: picker.element,
    person: homes.length > 0 && personFields(homes, subject_gallery, subject),
  };
  const [choice, chosen] = [segments("by", "Search with", ways), h("div")];
  choice.hidden = ways.length < 2;
  choice.oninput = () => fill(chosen, fields[choice.querySelector(":checked")?.value]);
  if (subject && fields.person) choice.querySelector("[value=person]").checked = true;
  choice.oninput();
  return [choice, chosen];
}

function personFields(galleries, usual, subject) {
  const options = galleries.map((name) => [name, name]);
  const [home, name] = [select("subject_gallery", options, usual), h("div")];
  const draw = (value) => fill(name, subjectField(home.value, "Name", { value }));
  home.oninput = () => draw(name.querySelector("input").value);
  draw(subject);
  return h("div.fields", name, field("Enrolled in", home));
}
