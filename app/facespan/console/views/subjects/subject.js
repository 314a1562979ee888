// One person: their name, details and samples, and what can be done with them.

import { call, read } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { button, moment, notice } from "../../core/elements.js";
import { field, nameInput } from "../../core/fields.js";
import { count } from "../../core/format.js";
import { live } from "../../core/live.js";
import { linkTo, redirect, subjectPlace } from "../../core/navigation.js";
import { failure } from "../../core/problems.js";
import { may } from "../../core/session.js";
import { toast } from "../../core/toasts.js";
import { consentField, expiryOf } from "../../parts/consent.js";
import { downloadButton } from "../../parts/downloads.js";
import { confirmErasing, losses } from "../../parts/erasing.js";
import { sampleFace } from "../../parts/faces.js";
import { similarNamesNotice } from "../../parts/subjects.js";
import { lockNotice, readLock } from "./lock.js";
import { askToMerge } from "./merge.js";
import { metadataCard } from "./metadata.js";
import { samplesCard, samplesToShow } from "./samples.js";

const MERGE_ADVICE = "If they are the same person, use Merge.";

export function subjectView(info, name) {
  const { gallery } = info;

  async function load() {
    const [person, lock] = await Promise.all([
      read(subjectPlace(gallery, name)),
      readLock(gallery, name),
    ]);
    return { person, lock, shown: samplesToShow() };
  }

  return live(load, ({ person, lock, shown }, keep) =>
    h(
      "div.columns",
      h(
        "div.stack",
        lockNotice(gallery, person, lock),
        keep(person, () => profileCard(info, person)),
        metadataCard(gallery, person),
      ),
      samplesCard(info, person, shown, keep),
    ),
  );
}

function profileCard(info, person) {
  const { gallery } = info;
  const { subject, portrait, suspended, enrolled_at, expires_at, similar_names } = person;
  const onMerged = (kept) => redirect(subjectPlace(gallery, kept.subject));
  return h(
    "section.card.stack",
    h(
      "div.profile",
      h("div.portrait", sampleFace(gallery, subject, portrait)),
      h(
        "div.words",
        h("h2", subject),
        h("p.muted", "Last enrolled ", moment(enrolled_at)),
        expires_at && h("p.muted", "Consent ends ", moment(expires_at)),
      ),
    ),
    suspended &&
      notice("warning", "Suspended", h("p", "They are not named until you reinstate them.")),
    similarNamesNotice(gallery, similar_names, h("p", MERGE_ADVICE)),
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
      button("Merge", () => askToMerge(gallery, person, null, onMerged)),
      button(suspended ? "Reinstate" : "Suspend", () => askToSuspend(gallery, person)),
      button("Consent", () => askForConsentEnd(gallery, person)),
      may("export") &&
        may("visits") &&
        downloadButton(
          "Download their data",
          [...subjectPlace(gallery, subject), "export"],
          `${subject}.zip`,
        ),
      button("Erase person", () => askToErase(gallery, person), "danger"),
    ),
  );
}

function askToRename(gallery, { subject, etag }) {
  const input = nameInput("name", { value: subject });
  const advice = `Choose another name. ${MERGE_ADVICE}`;
  formDialog(
    {
      title: `Rename “${subject}”`,
      action: "Rename",
      etag,
      send: ({ name = "" }, call) =>
        call("PATCH", subjectPlace(gallery, subject), { json: { subject: name } }),
      effects: ({ answer }) =>
        similarNamesNotice(gallery, answer.similar_names, h("p", MERGE_ADVICE)),
      explain: (problem) => problem.cause === "subject_exists" && failure(problem, advice),
      done: (renamed) => redirect(subjectPlace(gallery, renamed.subject)),
    },
    field("New name", input),
  );
  input.select();
}

function askForConsentEnd(gallery, { subject, expires_at, etag }) {
  const send = (values, call) =>
    call("PATCH", subjectPlace(gallery, subject), { json: { expires_at: expiryOf(values) } });
  formDialog(
    { title: `Consent of “${subject}”`, action: "Save", etag, send },
    consentField(expires_at),
    h("p", "Leave it empty if their consent has no end."),
  );
}

function askToSuspend(gallery, { subject, suspended, etag }) {
  const action = suspended ? "Reinstate" : "Suspend";
  const send = (_, call) =>
    call("PATCH", subjectPlace(gallery, subject), { json: { suspended: !suspended } });
  const effect = suspended
    ? "They will be recognised again."
    : "Until you reinstate them they are not named, not even under another name, and their " +
      "visits are marked as suspended. Nothing is erased.";
  formDialog({ title: `${action} “${subject}”`, action, etag, send }, h("p", effect));
}

async function showReceipt(gallery, subject, receipt) {
  const path = ["galleries", gallery, "erasures", receipt];
  const { copies } = await call("GET", path).catch(() => ({}));
  toast(
    copies ? "warning" : "accent",
    `${subject} was erased.`,
    copies > 0 &&
      h(
        "p",
        `Their pictures are also stored under ${count(copies, "other name")}, here or in another gallery.`,
      ),
    h("p", "Receipt: ", h("code", receipt)),
    downloadButton("Save the receipt", path, `erasure-${receipt}.json`),
  );
}

function askToErase(gallery, { subject, portrait, etag }) {
  function done({ receipt }) {
    showReceipt(gallery, subject, receipt);
    redirect(["galleries", gallery, "subjects"]);
  }

  const consequence = "Their pictures go too, and every visit in which they were recognised.";
  const send = (_, call) => call("DELETE", subjectPlace(gallery, subject));
  const face = portrait && h("div.portrait", sampleFace(gallery, subject, portrait));
  confirmErasing(
    {
      title: `Erase “${subject}”`,
      consequence,
      etag,
      send,
      effects: (tried) => losses(tried),
      done,
    },
    face,
  );
}
