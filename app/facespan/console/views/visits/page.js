// The Visits tab: filters above a live feed.

import { fill, h } from "../../core/dom.js";
import { field, select } from "../../core/fields.js";
import { valuesOf } from "../../core/forms.js";
import { live, reload, reloadOnEvents } from "../../core/live.js";
import { currentQuery, linkTo, setQuery, withoutBlanks } from "../../core/navigation.js";
import { subjectField } from "../../parts/subjects.js";
import { drawFeed, loadFeed } from "./feed.js";

const KINDS = [
  { value: "", label: "Everyone" },
  { value: "named", label: "Named people", filter: { decision: "match" } },
  { value: "unknown", label: "Not named", filter: { decision: "unknown" } },
  { value: "prints", label: "Printed photos", filter: { liveness: "spoof" } },
];

export async function visitsView(info) {
  const place = ["galleries", info.gallery, "visits"];
  const query = currentQuery();
  const kinds = KINDS.map(({ value, label }) => [value, label]);
  const cameras = select("camera", []);
  const person = { type: "search", required: false, value: query.subject };
  const days = {
    type: "date",
    name: "day",
    value: query.day,
    min: "1970-01-02",
    max: "2999-12-30",
  };
  const filters = h(
    "form.filters",
    { onchange, onsubmit: (event) => event.preventDefault(), "aria-label": "Filters" },
    field("Show", select("show", kinds, query.show)),
    field("Camera", cameras),
    subjectField(info.gallery, "Person", person),
    field("Day", h("input", days)),
  );

  function onchange() {
    if (filters.elements.day.validity.rangeUnderflow) return; // A year is still being typed.
    if (filters.elements.day.validity.rangeOverflow) return void filters.reportValidity();
    setQuery({ ...valuesOf(filters), visitor: query.visitor });
    reload();
  }

  function offerCameras(names) {
    const { camera: chosen = "" } = currentQuery();
    const sorted = [...new Set(["", ...names, chosen])].sort();
    const option = (name) => new Option(name || "All cameras", name, false, name === chosen);
    return fill(cameras, sorted.map(option));
  }

  function draw(feed, keep) {
    keep(feed.cameraNames, offerCameras); // Only after a change, since it closes the open list.
    return drawFeed(info, feed, keep);
  }

  offerCameras([]);
  reloadOnEvents([...place, "events"]);
  const oneVisitor = h("p", "These are the visits of one visitor. ", linkTo(place, "Show all"));
  return [
    filters,
    query.visitor ? oneVisitor : h("small", "New visits appear as they happen."),
    await live(() => loadFeed(info.gallery, filterOf(currentQuery())), draw),
  ];
}

/** The API's parameters for the page's filters. A day is the user's own, from midnight. */
function filterOf({ show = "", camera, subject, visitor, day }) {
  const kind = KINDS.find(({ value }) => value === show);
  const filter = { camera, subject: subject?.normalize(), visitor, ...kind?.filter };
  if (day) {
    const midnight = new Date(`${day}T00:00`);
    filter.since = midnight.toISOString();
    midnight.setDate(midnight.getDate() + 1);
    filter.until = midnight.toISOString();
  }
  return withoutBlanks(filter);
}
