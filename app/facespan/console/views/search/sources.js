// What differs between a search of an archive and one of visits.
//   noun              is the word for a match, and `spread` says in how many groups they lie.
//   idOf(match)       is what the server takes as `confirmed`.
//   groupOf(match)    is the heading that it stands under, which a `groupNote` may follow.
//   order(a, b)       sorts matches.
//   describe(match)   gives the elements beside its face.
//   erase(ids)        is missing if the key may not. `loss` says what goes.

import { call } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { clipTime, count, date, listed, timeOfDay } from "../../core/format.js";
import { may } from "../../core/session.js";
import { visitPath, visitSummary } from "../visits/summary.js";

export function archiveSource(gallery) {
  const fileOf = ({ subject, metadata }) => String(metadata.file ?? subject);
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return {
    path: ["galleries", gallery, "search"],
    purpose: "Find the files in which someone appears",
    noun: "appearance",
    spread: (files) => `in ${count(files, "file")}`,
    idOf: ({ subject }) => subject,
    groupOf: fileOf,
    order: (a, b) => compare(fileOf(a), fileOf(b)) || a.metadata.start - b.metadata.start,
    groupNote: ({ metadata }) => copiesNote(metadata),
    describe: ({ metadata: { start, end } }) =>
      h("p", typeof start === "number" ? `${clipTime(start)}–${clipTime(end ?? start)}` : "Photo"),
    erase: (subjects) => call("POST", ["galleries", gallery, "erase"], { json: { subjects } }),
    loss: "The erased ones are no longer found, even if the files are indexed again. The files themselves stay.",
  };
}

/** Files with the same content are indexed as one. */
function copiesNote({ copies, more_copies = 0 }) {
  const paths = Array.isArray(copies) ? copies.map(String) : [];
  const others = [...paths, ...(more_copies ? [`${more_copies} more`] : [])];
  return others.length > 0 && h("small", "Copies: ", listed(others));
}

export function visitsSource(gallery) {
  async function erase(ids) {
    for (const id of ids) {
      await call("DELETE", visitPath(gallery, id)).catch((problem) => {
        if (problem.cause !== "visit_not_found") throw problem;
      });
    }
    return ids;
  }

  return {
    path: ["galleries", gallery, "visits", "search"],
    purpose: "Find someone's visits, named or not",
    noun: "visit",
    spread: (days) => `on ${count(days, "day")}`,
    idOf: ({ id }) => id,
    groupOf: ({ started_at }) => date(started_at),
    order: (a, b) => Date.parse(b.started_at) - Date.parse(a.started_at),
    describe: (visit) => visitSummary(gallery, visit, timeOfDay),
    erase: may("enroll") && erase,
    loss: "The visits go with their faces, and any pictures that the gallery learned from them.",
  };
}
