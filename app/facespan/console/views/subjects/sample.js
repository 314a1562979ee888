// One sample: its description, and the buttons that move or erase it.

import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { button, moment } from "../../core/elements.js";
import { clipTime } from "../../core/format.js";
import { failure } from "../../core/problems.js";
import { toast } from "../../core/toasts.js";
import { confirmErasing } from "../../parts/erasing.js";
import { isPoor, sampleFace, samplePath } from "../../parts/faces.js";
import { subjectChoice } from "../../parts/subject-choice.js";

/** File names repeat, so the date and the id come with them. */
export function sampleDescription({ id, name, time, added_at, quality, visit }) {
  const file = [name ?? "No file name", typeof time === "number" && ` at ${clipTime(time)}`];
  return [
    h("span.file-name", { title: name }, visit ? "From a visit" : file),
    added_at && h("small", moment(added_at)),
    quality > 0 && h("small", isPoor(quality) ? "Low quality" : "Good quality"),
    h("small", h("code", id)),
  ];
}

/** `sample.resembles` may suggest where it belongs. */
export function sampleButtons(gallery, person, sample, kind) {
  const action = (verb, ask) =>
    button(verb, () => ask(gallery, person, sample), kind, {
      "aria-label": `${verb} picture ${sample.id}`,
    });
  return [action("Move", askToMove), action("Erase", askToErase)];
}

function askToMove(gallery, { subject, etag }, sample) {
  const hint = "A new name enrolls a new person.";
  const choice = subjectChoice(gallery, "Who is it really?", { value: sample.resembles, hint });
  const path = [...samplePath(gallery, subject, sample.id), "move"];
  formDialog(
    {
      title: `Move this picture from “${subject}”`,
      action: "Move",
      etag,
      send: ({ subject: to = "", force }, call) => call("POST", path, { json: { to, force } }),
      effects: ({ answer, changes }) => changes.subjects > 0 && choice.newPerson(answer),
      explain: (problem, values) =>
        explainLastSample(problem, subject, "Rename or merge the person instead.") ||
        choice.explain(problem, values),
      done: (receiver) => toast("good", `The picture was moved to ${receiver.subject}.`),
    },
    preview(gallery, subject, sample),
    choice.fields,
  );
}

function askToErase(gallery, { subject, etag }, sample) {
  // Others may have erased the rest since this page was drawn, and the subject must stay.
  const query = { keep_subject: true };
  confirmErasing(
    {
      title: `Erase this picture of “${subject}”`,
      etag,
      consequence: "They stay enrolled with their other pictures.",
      send: (_, call) => call("DELETE", samplePath(gallery, subject, sample.id), { query }),
      explain: (problem) =>
        explainLastSample(problem, subject, "Add another first, or erase the person."),
    },
    preview(gallery, subject, sample),
  );
}

function explainLastSample({ cause }, subject, advice) {
  const message = `This is now the only picture of ${subject}, so it was left as it is.`;
  return cause === "last_sample" && failure({ message }, advice);
}

function preview(gallery, subject, sample) {
  const face = sample.has_face && h("div.portrait", sampleFace(gallery, subject, sample.id));
  return h("div.profile", face, h("div.words", sampleDescription(sample)));
}
