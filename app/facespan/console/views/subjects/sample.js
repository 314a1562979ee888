// One sample: its description, and the buttons that move or erase it.

import { call } from "../../core/api.js";
import { confirmErasing, formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { button, moment } from "../../core/elements.js";
import { clipTime } from "../../core/format.js";
import { failure } from "../../core/problems.js";
import { toast } from "../../core/toasts.js";
import { sampleFace, samplePath } from "../../parts/faces.js";
import { subjectChoice } from "../../parts/subject-choice.js";

const GOOD_QUALITY = 0.9;
const FAIR_QUALITY = 0.7;

/** File names repeat, so the date and the id come with them. */
export function sampleDescription({ id, name, time, added_at, quality, visit }) {
  const file = [name ?? "No file name", typeof time === "number" && ` at ${clipTime(time)}`];
  return [
    h("span.file-name", { title: name }, visit ? "From a visit" : file),
    added_at && h("small", moment(added_at)),
    quality > 0 && h("small", qualityText(quality)),
    h("small", h("code", id)),
  ];
}

/** `sample.resembles` may suggest where it belongs. `onGone` follows either change. */
export function sampleButtons(gallery, subject, sample, onGone, kind) {
  const action = (verb, ask) =>
    button(verb, () => ask(gallery, subject, sample, onGone), kind, {
      "aria-label": `${verb} picture ${sample.id}`,
    });
  return [action("Move", askToMove), action("Erase", askToErase)];
}

function askToMove(gallery, subject, sample, onGone) {
  const hint = "A new name enrolls a new person.";
  const choice = subjectChoice(gallery, "Who is it really?", { value: sample.resembles, hint });
  const path = [...samplePath(gallery, subject, sample.id), "move"];

  function done(receiver) {
    toast("good", `The picture was moved to ${receiver.subject}.`);
    onGone();
  }

  formDialog(
    {
      title: `Move this picture from “${subject}”`,
      action: "Move",
      send: ({ subject: to = "", force }) => call("POST", path, { json: { to, force } }),
      explain: (problem, values) =>
        explainLastSample(problem, subject, "Rename or merge the person instead.") ||
        choice.explain(problem, values),
      done,
    },
    preview(gallery, subject, sample),
    choice.fields,
  );
}

function askToErase(gallery, subject, sample, onGone) {
  // Others may have erased the rest since this page was drawn, and the subject must stay.
  const query = { keep_subject: true };
  confirmErasing(
    {
      title: `Erase this picture of “${subject}”`,
      consequence: "They stay enrolled with their other pictures.",
      send: () => call("DELETE", samplePath(gallery, subject, sample.id), { query }),
      explain: (problem) =>
        explainLastSample(problem, subject, "Add another first, or erase the person."),
      done: onGone,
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

function qualityText(quality) {
  if (quality >= GOOD_QUALITY) return "Good quality";
  return quality >= FAIR_QUALITY ? "Fair quality" : "Poor quality";
}
