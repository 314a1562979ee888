// One person: their name, details and samples, and what can be done with them.

import { call, read } from "../../core/api.js";
import { confirmErasing, formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { button, moment, notice } from "../../core/elements.js";
import { field, nameInput } from "../../core/fields.js";
import { count } from "../../core/format.js";
import { linkTo, redirect, refresh, subjectPlace } from "../../core/navigation.js";
import { failure } from "../../core/problems.js";
import { may } from "../../core/session.js";
import { toast } from "../../core/toasts.js";
import { sampleFace } from "../../parts/faces.js";
import { askToMerge } from "./merge.js";
import { metadataCard } from "./metadata.js";
import { samplesCard } from "./samples.js";

export async function subjectView(info, name) {
  const { gallery } = info;
  const person = await read(subjectPlace(gallery, name));
  const { subject, portrait, suspended, enrolled_at } = person;
  const onMerged = (kept) => redirect(subjectPlace(gallery, kept.subject));
  const profile = h(
    "section.card.stack",
    h(
      "div.profile",
      h("div.portrait", sampleFace(gallery, subject, portrait)),
      h("div.words", h("h2", subject), h("p.muted", "Last enrolled ", moment(enrolled_at))),
    ),
    suspended &&
      notice("warning", "Suspended", h("p", "They are not named until you reinstate them.")),
    h(
      "div.row",
      info.space !== "vectors" &&
        linkTo(["galleries", gallery, "enroll", subject], "Add pictures", { class: "button" }),
      may("match") &&
        may("visits") &&
        linkTo(["galleries", gallery, "search"], "Search visits", {
          query: { subject },
          class: "button",
        }),
      button("Rename", () => askToRename(gallery, person)),
      button("Merge", () => askToMerge(gallery, subject, null, onMerged)),
      button(suspended ? "Reinstate" : "Suspend", () => askToSuspend(gallery, person)),
      button("Erase person", () => askToErase(gallery, person), "danger"),
    ),
  );
  return h(
    "div.columns",
    h("div.stack", profile, metadataCard(gallery, person)),
    samplesCard(info, person),
  );
}

function askToRename(gallery, { subject }) {
  const input = nameInput("name", { value: subject });
  const advice = "Choose another name. If they are the same person, use Merge.";
  formDialog(
    {
      title: `Rename “${subject}”`,
      action: "Rename",
      send: ({ name = "" }) =>
        call("PATCH", subjectPlace(gallery, subject), { json: { subject: name } }),
      explain: (problem) => problem.cause === "subject_exists" && failure(problem, advice),
      done: (renamed) => redirect(subjectPlace(gallery, renamed.subject)),
    },
    field("New name", input),
  );
  input.select();
}

function askToSuspend(gallery, { subject, suspended }) {
  const action = suspended ? "Reinstate" : "Suspend";
  const send = () =>
    call("PATCH", subjectPlace(gallery, subject), { json: { suspended: !suspended } });
  const effect = suspended
    ? "They will be recognised again."
    : "Until you reinstate them they are not named, not even under another name, and their " +
      "visits are marked as suspended. Nothing is erased.";
  formDialog({ title: `${action} “${subject}”`, action, send, done: refresh }, h("p", effect));
}

function askToErase(gallery, { subject, samples, portrait }) {
  function done() {
    toast("good", `${subject} was erased.`);
    redirect(["galleries", gallery, "subjects"]);
  }

  const consequence =
    `Their ${count(samples, "picture")} and every visit in which they were recognised are ` +
    "erased with them.";
  const send = () => call("DELETE", subjectPlace(gallery, subject));
  const face = portrait && h("div.portrait", sampleFace(gallery, subject, portrait));
  confirmErasing({ title: `Erase “${subject}”`, consequence, send, done }, face);
}
