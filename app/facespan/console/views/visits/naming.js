// The dialog that names an unknown visitor, or corrects a wrong name.

import { call } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { checkbox } from "../../core/fields.js";
import { count } from "../../core/format.js";
import { failure } from "../../core/problems.js";
import { may } from "../../core/session.js";
import { toast } from "../../core/toasts.js";
import { subjectChoice } from "../../parts/subject-choice.js";

export function askForName(gallery, visit, portrait, onNamed) {
  const path = ["galleries", gallery, "visits", visit.id];
  const isCorrection = visit.subject !== null;
  const choice = subjectChoice(gallery, "Who is it?", {
    required: !isCorrection,
    hint: isCorrection && "Leave it empty to remove the name.",
  });

  function send({ subject, learn, linked = false, force }) {
    const isEnrollment = subject && (learn || !may("enroll"));
    if (isEnrollment)
      return call("POST", [...path, "enroll"], { query: { subject, linked, force } });
    return call("PATCH", path, { json: { subject: subject ?? null, linked } });
  }

  function explain(problem, values) {
    if (problem.cause !== "subject_not_found") return choice.explain(problem, values);
    return failure(problem, "To enroll them as a new person, tick “Learn this face”.");
  }

  function done({ visit, visits_changed }) {
    const visits = count(visits_changed, "visit");
    toast(
      "good",
      visit.subject === null
        ? `The name was removed from ${visits}.`
        : `${visit.subject} is now named in ${visits}.`,
    );
    onNamed(visit);
  }

  const title = isCorrection ? "Correct the name" : "Name this visitor";
  const hint = "The gallery will then recognise them on their next visit.";
  const isPrint = visit.liveness.verdict === "spoof";
  formDialog(
    { title, action: "Save", send, explain, done },
    h("div.profile", portrait, isCorrection && h("p", "Listed as ", h("strong", visit.subject))),
    choice.fields,
    visit.has_face &&
      may("enroll") &&
      checkbox("learn", "Learn this face", { hint, checked: !isPrint }),
    checkbox("linked", "Also change the visits that are linked to this one", { checked: true }),
  );
}
