// A visit in words and as a face, wherever it is shown.

import { read } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { badge, moment } from "../../core/elements.js";
import { dateAndTime } from "../../core/format.js";
import { loadFace, missingFace, placeholderFace } from "../../parts/faces.js";
import { subjectLink } from "../../parts/subjects.js";

const NAMELESS = { tie: "Cannot tell who", unconfirmed: "Not confirmed" };

export function visitPath(gallery, id) {
  return ["galleries", gallery, "visits", id];
}

/** Whose visit it is, even if they are suspended and so were not named. */
export function ownerOf({ subject, cause, resembles }) {
  return cause === "suspended" ? resembles : subject;
}

export function isPrint({ liveness }) {
  return liveness.verdict === "spoof";
}

export function visitFace(gallery, { id, has_face }) {
  if (!has_face) return missingFace();
  return loadFace(placeholderFace(), () => read([...visitPath(gallery, id), "face"]));
}

/** Who, when and where. No name comes without the reasons to doubt it, which `badges` follow. */
export function visitSummary(gallery, visit, timeFormat, ...badges) {
  const { cause, resembles, camera, started_at, liveness } = visit;
  const owner = ownerOf(visit);
  const nobody = isPrint(visit) ? "Printed photo" : (NAMELESS[cause] ?? "Unknown visitor");
  return [
    h("h3", owner === null ? nobody : subjectLink(gallery, owner)),
    h("p.muted", moment(started_at, timeFormat), " · ", camera),
    cause === "not_live" &&
      resembles !== null &&
      h("p.muted", "Seems to show ", subjectLink(gallery, resembles)),
    h(
      "div.row",
      cause === "suspended" && badge("Suspended", "bad"),
      isPrint(visit) && badge("Not a live face", "bad"),
      liveness.verdict === "unsure" && badge("May be a photo", "warning"),
      badges,
    ),
  ];
}

/** A visit as a dialog shows it. */
export function visitProfile(gallery, visit) {
  return h(
    "div.profile",
    h("div.portrait", visitFace(gallery, visit)),
    h("div.words", visitSummary(gallery, visit, dateAndTime)),
  );
}
