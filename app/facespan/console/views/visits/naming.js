// The dialog that names an unknown visitor, or corrects a wrong name.

import { read } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { notice } from "../../core/elements.js";
import { checkbox } from "../../core/fields.js";
import { failure, Problem } from "../../core/problems.js";
import { may } from "../../core/session.js";
import { subjectChoice } from "../../parts/subject-choice.js";
import { asEnrolled, subjectLinks } from "../../parts/subjects.js";
import { namingEffects, reportNaming } from "./corrections.js";
import { isPrint, ownerOf, visitPath, visitProfile } from "./summary.js";

/** A key that only adds can name a visit only by enrolling it, and cannot overrule anyone. */
export function mayName(info, visit) {
  const isOpen = ownerOf(visit) === null && !visit.named_by_user && !isPrint(visit);
  return may("enroll") || (may("add") && isOpen && canBeLearned(info, visit));
}

export function askForName(info, visit) {
  const { gallery } = info;
  const path = visitPath(gallery, visit.id);
  const owner = ownerOf(visit);
  const isCorrection = owner !== null;
  const choice = subjectChoice(gallery, "Who is it?", {
    value: owner,
    required: !isCorrection,
    hint: isCorrection && "Clear it to remove the name.",
  });

  async function send({ subject = null, learn, linked = false, force }, call) {
    if (subject && subject !== owner && !force) raiseKnownDoubt(visit);
    const options = { linked, force, revision: visit.revision };
    try {
      if (subject && (learn || !may("enroll")))
        return await call("POST", [...path, "enroll"], { query: { subject, ...options } });
      const name = (subject) => call("PATCH", path, { json: { subject, ...options } });
      return await asEnrolled(subject, name);
    } catch (problem) {
      throw problem.cause === "visit_changed" ? colleaguesChange(await read(path)) : problem;
    }
  }

  function effects({ answer, changes }) {
    const lookAlikes = answer.enrollment?.also_matches.map(({ subject }) => subject) ?? [];
    return [
      namingEffects(gallery, answer),
      changes.subjects > 0 && choice.newPerson(answer.enrollment),
      lookAlikes.length > 0 &&
        notice(
          "warning",
          "This face is enrolled under another name.",
          h("p", subjectLinks(gallery, lookAlikes)),
        ),
    ];
  }

  function explain(problem, values) {
    if (problem.cause !== "subject_not_found") return choice.explain(problem, values);
    const advice = canBeLearned(info, visit)
      ? "To enroll them as a new person, tick “Learn this face”."
      : "This visit has no face to learn, so enroll them first.";
    return failure({ message: `Nobody called ${values.subject} is enrolled.` }, advice);
  }

  const done = (naming) => reportNaming(gallery, naming);
  const title = isCorrection ? "Correct the name" : "Name this visitor";
  const hint = "The gallery will then recognise them on their next visit.";
  const dialog = formDialog(
    { title, action: "Save", send, effects, explain, done },
    visitProfile(gallery, visit),
    choice.fields,
    canBeLearned(info, visit) &&
      may("enroll") &&
      checkbox("learn", "Learn this face", { hint, checked: !isPrint(visit) }),
    checkbox("linked", "Also change the visits that are linked to this one", { checked: true }),
  );
  const input = dialog.querySelector("[name=subject]");
  input.focus();
  input.select();
}

function colleaguesChange(visit) {
  return new Problem({
    message: `Someone else has just listed this visit as ${ownerOf(visit) ?? "unknown"}.`,
    advice: "Nothing was saved. To change that, cancel and start again.",
  });
}

function canBeLearned({ space }, { has_face }) {
  return has_face || space === "vectors";
}

/** `force` overrides every doubt at once, so the gravest must be the one that the user is asked. */
function raiseKnownDoubt(visit) {
  const { cause, resembles } = visit;
  if (cause === "suspended") throw new Problem({ cause, resembles });
  if (isPrint(visit)) throw new Problem({ cause: "visit_is_spoof" });
}
