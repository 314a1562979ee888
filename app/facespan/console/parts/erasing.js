// The dialog that asks before something is erased.

import { formDialog } from "../core/dialogs.js";
import { h } from "../core/dom.js";
import { count, listed, people, pictures } from "../core/format.js";
import { failure } from "../core/problems.js";

const UNLEARNED =
  "The pictures were learned from what is erased. Whoever has no others is no longer recognised.";

/** The options of a dialog that erases visits. */
export const VISIT_ERASURE = {
  effects: (tried) => [losses(tried), tried.changes.samples < 0 && h("p", UNLEARNED)],
  explain: (problem) =>
    problem.cause === "ends_suspension" && failure(problem, "Enroll another photo of them first."),
};

export function confirmErasing({ consequence, ...options }, ...content) {
  const warning = h("p", `${consequence} This cannot be undone.`);
  formDialog({ action: "Erase", kind: "danger", ...options }, content, warning);
}

/** The `effects` of an erasure, from a dry run. A face goes without saying with what it is of. */
export function losses({ changes }, isArchive) {
  const { subjects, samples, faces, visits, visit_faces } = changes;
  const lost = [
    subjects < 0 && (isArchive ? count(-subjects, "appearance") : people(-subjects)),
    samples < 0 && !isArchive && pictures(-samples),
    faces < samples && count(-faces, "kept face"),
    visits < 0 && count(-visits, "visit"),
    visit_faces < visits && `the faces of ${count(visits - visit_faces, "visit")}`,
  ].filter(Boolean);
  return h("strong", lost.length ? ["This erases ", listed(lost), "."] : "Nothing is erased now.");
}
