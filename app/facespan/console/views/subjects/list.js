// The People tab: a gallery's subjects, a page at a time.

import { read } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { badge, empty } from "../../core/elements.js";
import { field, select } from "../../core/fields.js";
import { date, people, pictures } from "../../core/format.js";
import { valuesOf } from "../../core/forms.js";
import { live, reload } from "../../core/live.js";
import { currentQuery, linkTo, setQuery, subjectPlace } from "../../core/navigation.js";
import { sampleFace } from "../../parts/faces.js";
import { pager, pageStart } from "../../parts/pager.js";
import { metadataText, onTyped } from "../../parts/subjects.js";

const PAGE_SIZE = 48;
const ORDERS = [
  ["name", "By name"],
  ["-enrolled_at", "Last enrolled first"],
  ["samples", "Fewest pictures first"],
];
const STANDINGS = [
  ["", "Everyone"],
  ["true", "Suspended"],
  ["false", "Not suspended"],
];

export async function subjectsView({ gallery }) {
  const query = currentQuery();
  const search = h("input", { type: "search", name: "search", value: query.search });
  const filters = h(
    "form.filters",
    { role: "search", onsubmit: (event) => event.preventDefault() },
    field("Find by name or detail", search),
    field("Show", select("suspended", STANDINGS, query.suspended)),
    field("Order", select("sort", ORDERS, query.sort)),
  );

  function refilter() {
    setQuery(valuesOf(filters));
    reload();
  }

  function load() {
    const options = { search_metadata: true, after: pageStart(), limit: PAGE_SIZE };
    return read(["galleries", gallery, "subjects"], { ...valuesOf(filters), ...options });
  }

  function draw({ subjects, next, total }, keep) {
    if (!total) return empty("Nobody was found");
    const cards = subjects.map((person) => keep(person, () => personCard(gallery, person)));
    return [h("small", people(total)), h("ul.people", cards), pager(next)];
  }

  onTyped(search, refilter);
  for (const choice of filters.querySelectorAll("select")) choice.onchange = refilter;
  return [filters, await live(load, draw)];
}

function personCard(gallery, { subject, portrait, samples, metadata, suspended, enrolled_at }) {
  const words = h(
    "div.words",
    h("h3", subject),
    h("small.details", Object.values(metadata).map(metadataText).join(" · ")),
    h("small", `${pictures(samples)} · ${date(enrolled_at)}`),
    suspended && badge("Suspended", "warning"),
  );
  const content = [sampleFace(gallery, subject, portrait), words];
  return h("li", linkTo(subjectPlace(gallery, subject), content, { class: "card" }));
}
