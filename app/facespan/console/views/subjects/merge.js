// The dialog that joins two subjects who are one person.

import { ifUnchanged, read } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { notice } from "../../core/elements.js";
import { field, select } from "../../core/fields.js";
import { date, pictures } from "../../core/format.js";
import { subjectPlace } from "../../core/navigation.js";
import { toast } from "../../core/toasts.js";
import { subjectChoice } from "../../parts/subject-choice.js";
import { asEnrolled, metadataText } from "../../parts/subjects.js";

const OTHER = "Their other name";

/** `suggested` may name the other subject. `onMerged` is given the description of the kept one. */
export function askToMerge(gallery, person, suggested, onMerged) {
  const name = person.subject;
  const { fields, explain } = subjectChoice(gallery, OTHER, { value: suggested });
  const keptName = select("keep", [
    ["other", suggested ?? OTHER],
    ["this", name],
  ]);
  fields[0].oninput = ({ target }) => (keptName.options[0].text = target.value || OTHER);

  // Each is read once, so that both stay the people whom the user has seen.
  const seen = new Map(person.etag && [[name, person]]);
  async function readPerson(subject) {
    if (!seen.has(subject)) seen.set(subject, await read(subjectPlace(gallery, subject)));
    return seen.get(subject);
  }

  async function send({ subject = "", keep, force }, call) {
    const both = await Promise.all([readPerson(name), asEnrolled(subject, readPerson)]);
    const [source, target] = keep === "other" ? both : both.toReversed();
    const path = [...subjectPlace(gallery, source.subject), "merge"];
    const json = { into: target.subject, into_etag: target.etag, force };
    const result = await ifUnchanged(source.etag, call)("POST", path, { json });
    return { ...result, source, target };
  }

  function done({ source, target }) {
    toast("good", `${source.subject} was merged into ${target.subject}.`);
    onMerged?.(target);
  }

  const isFilledIn = Boolean(suggested);
  formDialog(
    { title: `Merge “${name}”`, action: "Merge", send, effects, explain, done, isFilledIn },
    h("p", "The pictures and visits of both go under one name. This cannot be undone."),
    fields,
    field("Name to keep", keptName),
  );
}

function effects({ answer: merged, source, target }) {
  const dropped = Object.entries(source.metadata).flatMap(([detail, value]) => {
    const [lost, kept] = [value, merged.metadata[detail]].map(metadataText);
    return lost === kept ? [] : h("p", `${detail}: “${kept}” stays, and “${lost}” is dropped.`);
  });
  const active = merged.suspended && [source, target].find(({ suspended }) => !suspended);
  return [
    h(
      "strong",
      `${merged.subject} stays, with ${pictures(merged.samples)}. The name ${source.subject} goes.`,
    ),
    merged.expires_at !== target.expires_at &&
      notice(
        "warning",
        `Their consent ends on ${date(merged.expires_at)}, and they are then erased.`,
      ),
    dropped.length > 0 && notice("warning", "Their details differ.", dropped),
    active &&
      notice(
        "warning",
        `${active.subject} becomes suspended.`,
        h("p", "The other name is suspended, and a merge keeps that."),
      ),
  ];
}
