// What differs between a search of an archive and one of visits.
//   noun              is the word for a match, and `spread` says in how many groups they lie.
//   idOf(match)       is what the server takes as `confirmed`.
//   groupOf(match)    is the heading that it stands under, which a `groupNote` may follow.
//   order(a, b)       sorts matches.
//   describe(match)   gives the elements beside its face.
//   update(matches)   gives those that are still stored, as they are now.
//   erase(ids, call)  is missing if the key may not. `erasure` has the options of its dialog.

import { call, read } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { clipTime, count, date, listed, timeOfDay } from "../../core/format.js";
import { may } from "../../core/session.js";
import { losses, VISIT_ERASURE } from "../../parts/erasing.js";
import { visitSummary } from "../visits/summary.js";

const IDS_IN_A_URL = 100; // Proxies refuse a URL of more than about 8 kB.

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
    async update(matches) {
      const json = { subjects: matches.map(({ subject }) => subject) };
      const erased = new Set(
        (await call("POST", ["galleries", gallery, "erased"], { json })).subjects,
      );
      return matches.filter(({ subject }) => !erased.has(subject));
    },
    erase: (subjects, call) =>
      call("POST", ["galleries", gallery, "erase"], { json: { subjects } }),
    erasure: {
      consequence:
        "The erased ones are no longer found, even if the files are indexed again. The files themselves stay.",
      effects: (tried) => losses(tried, true),
    },
  };
}

/** Files with the same content are indexed as one. */
function copiesNote({ copies, more_copies = 0 }) {
  const paths = Array.isArray(copies) ? copies.map(String) : [];
  const others = [...paths, ...(more_copies ? [`${more_copies} more`] : [])];
  return others.length > 0 && h("small", "Copies: ", listed(others));
}

export function visitsSource(gallery) {
  const path = ["galleries", gallery, "visits"];
  const erase = (visits, call) => call("POST", [...path, "erase"], { json: { visits } });

  async function update(matches) {
    const stored = new Map();
    for (let start = 0; start < matches.length; start += IDS_IN_A_URL) {
      const id = matches.slice(start, start + IDS_IN_A_URL).map(({ id }) => id);
      const { visits } = await read(path, { id, limit: IDS_IN_A_URL });
      for (const visit of visits) stored.set(visit.id, visit);
    }
    return matches.flatMap((match) => {
      const visit = stored.get(match.id);
      return visit ? { ...match, ...visit, crop: visit.has_face && match.crop } : [];
    });
  }

  return {
    path: [...path, "search"],
    purpose: "Find someone's visits, named or not",
    noun: "visit",
    spread: (days) => `on ${count(days, "day")}`,
    idOf: ({ id }) => id,
    groupOf: ({ started_at }) => date(started_at),
    order: (a, b) => Date.parse(b.started_at) - Date.parse(a.started_at),
    describe: (visit) => visitSummary(gallery, visit, timeOfDay),
    update,
    erase: may("enroll") && erase,
    erasure: { consequence: "The visits go, with their faces.", ...VISIT_ERASURE },
  };
}
