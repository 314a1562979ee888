// One visit in the feed, with the buttons that name and erase it.

import { h } from "../../core/dom.js";
import { badge, button } from "../../core/elements.js";
import { timeOfDay } from "../../core/format.js";
import { linkTo } from "../../core/navigation.js";
import { may } from "../../core/session.js";
import { strengthOf } from "../../parts/certainty.js";
import { confirmErasing, VISIT_ERASURE } from "../../parts/erasing.js";
import { askForName, mayName } from "./naming.js";
import { isPrint, ownerOf, visitFace, visitPath, visitProfile, visitSummary } from "./summary.js";

/** `times` is how many visits an unknown visitor has. */
export function visitCard(info, { visit, isInView, times }) {
  const { gallery } = info;
  const badges = [
    basisOfName(visit),
    times > 1 && badge(`Seen ${times} times`, "warning"),
    isInView && badge("In view now", "accent current"),
  ];
  return h(
    "li.visit",
    { class: (isPrint(visit) && "print") || (visit.cause === "suspended" && "suspended") },
    visitFace(gallery, visit),
    h(
      "div.words",
      visitSummary(gallery, visit, timeOfDay, badges),
      otherVisitsLink(gallery, visit),
    ),
    h(
      "div.row.actions",
      mayName(info, visit) &&
        button(ownerOf(visit) === null ? "Name" : "Correct name", () => askForName(info, visit)),
      may("enroll") && button("Erase", () => askToErase(gallery, visit), "quiet"),
    ),
  );
}

function askToErase(gallery, visit) {
  confirmErasing(
    {
      title: "Erase this visit",
      consequence: "The visit goes, with its face.",
      send: (_, call) => call("DELETE", visitPath(gallery, visit.id)),
      ...VISIT_ERASURE,
    },
    visitProfile(gallery, visit),
  );
}

function basisOfName(visit) {
  const { subject, named_by_user, candidates } = visit;
  if (named_by_user) {
    return badge(ownerOf(visit) === null ? "Name removed by staff" : "Named by staff");
  }
  const best = candidates.find((candidate) => candidate.subject === subject);
  return subject !== null && badge(...strengthOf(best?.false_match_chance));
}

function otherVisitsLink(gallery, { subject, resembles, visitor }) {
  const person = subject ?? resembles;
  const query = person === null ? { visitor } : { subject: person };
  return h("small", linkTo(["galleries", gallery, "visits"], "All their visits", { query }));
}
