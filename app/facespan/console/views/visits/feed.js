// A page of the visits that pass the filters, latest first, under the state of the cameras.

import { read } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { empty, notice, withCode } from "../../core/elements.js";
import { day } from "../../core/format.js";
import { pager, pageStart } from "../../parts/pager.js";
import { asEnrolled } from "../../parts/subjects.js";
import { cameraHealth } from "./cameras.js";
import { visitCard } from "./card.js";

const PAGE_SIZE = 48;

/** `filter` has the parameters of the API. */
export async function loadFeed(gallery, filter) {
  const query = { ...filter, resembling: true, after: pageStart(), limit: PAGE_SIZE };
  const readPage = (subject) => read(["galleries", gallery, "visits"], { ...query, subject });
  const [{ visits, visitors, next, kept_since }, { cameras }, visited] = await Promise.all([
    asEnrolled(filter.subject, readPage),
    read(["galleries", gallery, "cameras"]),
    read(["galleries", gallery, "visits", "cameras"]),
  ]);
  // A camera that has died cannot report that a visit has ended.
  const isOffline = (name) =>
    cameras.some((each) => each.camera === name && each.status === "offline");
  return {
    cards: visits.map((visit) => ({
      visit,
      isInView: visit.ongoing && !isOffline(visit.camera),
      times: visit.subject === null && visitors[visit.visitor],
    })),
    cameras: cameras
      .filter(({ camera }) => !filter.camera || camera === filter.camera)
      // This time moves on with every picture, and would have the page drawn again.
      .map((state) => (state.status === "online" ? { ...state, last_frame_at: null } : state)),
    cameraNames: [...visited.cameras, ...cameras.map(({ camera }) => camera)],
    isCut: Date.parse(filter.since) < Date.parse(kept_since),
    isFiltered: Object.keys(filter).length > 0,
    next,
  };
}

export function drawFeed(info, { cards, cameras, isCut, isFiltered, next }, keep) {
  const days = Map.groupBy(cards, ({ visit }) => day(visit.started_at));
  const rows = [...days].map(([title, ofDay]) => [
    h("li.day", h("h2", title)),
    ofDay.map((card) => keep(card, () => visitCard(info, card))),
  ]);
  return [
    cameraHealth(info.gallery, cameras, keep),
    isCut &&
      notice(
        "warning",
        "Visits of this day may have been erased, since they are not kept so long.",
      ),
    cards.length ? h("ul.visits", { "aria-label": "Visits" }, rows) : nothing(isFiltered),
    pager(next, ["Later visits", "Earlier visits"]),
  ];
}

function nothing(isFiltered) {
  if (isFiltered) return empty("No visits pass these filters");
  return empty(
    "No visits yet",
    "Each person who passes a camera will appear here within moments.",
    withCode("An administrator connects a camera with `facespan watch`."),
  );
}
