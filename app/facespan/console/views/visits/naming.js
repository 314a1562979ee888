// The dialog that names an unknown visitor, or corrects a wrong name.

import { call } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { checkbox } from "../../core/fields.js";
import { failure, Problem } from "../../core/problems.js";
import { may } from "../../core/session.js";
import { subjectChoice } from "../../parts/subject-choice.js";
import { reportNaming } from "./corrections.js";
import { isPrint, ownerOf, visitPath, visitProfile } from "./summary.js";

/** A key that only adds can name a visit only by enrolling it, and cannot overrule anyone. */
export function mayName(info, visit) {
  const isOpen = ownerOf(visit) === null && !visit.named_by_user && !isPrint(visit);
  return may("enroll") || (may("add") && isOpen && canBeLearned(info, visit));
}

export function askForName(info, visit, onNamed) {
  const { gallery } = info;
  const path = visitPath(gallery, visit.id);
  const owner = ownerOf(visit);
  const isCorrection = owner !== null;
  const choice = subjectChoice(gallery, "Who is it?", {
    value: owner,
    required: !isCorrection,
    hint: isCorrection && "Clear it to remove the name.",
  });

  async function send({ subject, learn, linked = false, force }) {
    if (subject && subject !== owner && !force) raiseKnownDoubt(visit);
    await requireSameName(path, owner);
    if (subject && (learn || !may("enroll"))) {
      return call("POST", [...path, "enroll"], { query: { subject, linked, force } });
    }
    return call("PATCH", path, { json: { subject: subject ?? null, linked, force } });
  }

  function explain(problem, values) {
    if (problem.cause !== "subject_not_found") return choice.explain(problem, values);
    const advice = canBeLearned(info, visit)
      ? "To enroll them as a new person, tick “Learn this face”."
      : "This visit has no face to learn, so enroll them first.";
    return failure({ message: `Nobody called ${values.subject} is enrolled.` }, advice);
  }

  function done(naming) {
    onNamed(naming.visit);
    reportNaming(gallery, naming);
  }

  const title = isCorrection ? "Correct the name" : "Name this visitor";
  const hint = "The gallery will then recognise them on their next visit.";
  const effect =
    `${owner} stays enrolled, but loses any pictures that were learned from the visits that ` +
    "change. Visits that were recognised by those pictures are decided again.";
  const dialog = formDialog(
    { title, action: "Save", send, explain, done },
    visitProfile(gallery, visit),
    choice.fields,
    canBeLearned(info, visit) &&
      may("enroll") &&
      checkbox("learn", "Learn this face", { hint, checked: !isPrint(visit) }),
    checkbox("linked", "Also change the visits that are linked to this one", { checked: true }),
    isCorrection && h("small", effect),
  );
  const input = dialog.querySelector("[name=subject]");
  input.focus();
  input.select();
}

/** The dialog may have stood open while a colleague named the visit. */
async function requireSameName(path, owner) {
  const now = await call("GET", path);
  if (!now.named_by_user || ownerOf(now) === owner) return;
  throw new Problem({
    message: `Someone else has just listed this visit as ${ownerOf(now) ?? "unknown"}.`,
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
