// The Visits tab: filters above a live feed.

import { read } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { field, select } from "../../core/fields.js";
import { valuesOf } from "../../core/forms.js";
import { currentQuery, linkTo, onLeave, setQuery, withoutBlanks } from "../../core/navigation.js";
import { subjectField } from "../../parts/subjects.js";
import { Feed } from "./feed.js";

const KINDS = [
  { value: "", label: "Everyone" },
  { value: "named", label: "Named people", filter: { decision: "match" } },
  { value: "unknown", label: "Not named", filter: { decision: "unknown" } },
  { value: "prints", label: "Printed photos", filter: { liveness: "spoof" } },
];

export async function visitsView(info) {
  const place = ["galleries", info.gallery, "visits"];
  const [visited, reported] = await Promise.all([
    read([...place, "cameras"]),
    read(["galleries", info.gallery, "cameras"]),
  ]);
  const cameras = [...visited.cameras, ...reported.cameras.map(({ camera }) => camera)].sort();
  const query = currentQuery();
  const results = h("div");
  let feed = new AbortController();
  onLeave(() => feed.abort());

  function showFeed() {
    feed.abort();
    feed = new AbortController();
    fill(results, new Feed(info, filterOf(currentQuery()), feed.signal).element);
  }

  function onchange() {
    setQuery({ ...valuesOf(filters), visitor: query.visitor });
    showFeed();
  }

  const kinds = KINDS.map(({ value, label }) => [value, label]);
  const names = new Set([...cameras, query.camera].filter(Boolean));
  const cameraOptions = [["", "All cameras"], ...[...names].map((name) => [name, name])];
  const personOptions = { type: "search", required: false, value: query.subject };
  const filters = h(
    "form.filters",
    { onchange, onsubmit: (event) => event.preventDefault(), "aria-label": "Filters" },
    field("Show", select("show", kinds, query.show)),
    field("Camera", select("camera", cameraOptions, query.camera)),
    subjectField(info.gallery, "Person", personOptions),
    field("Day", h("input", { type: "date", name: "day", value: query.day, max: "9999-12-30" })),
  );
  showFeed();
  const oneVisitor = h("p", "These are the visits of one visitor. ", linkTo(place, "Show all"));
  return [
    filters,
    query.visitor ? oneVisitor : h("small", "New visits appear as they happen."),
    results,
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
