// The People tab: a gallery's subjects, a page at a time.

import { read } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { badge, button, empty } from "../../core/elements.js";
import { field, select } from "../../core/fields.js";
import { count, date, people } from "../../core/format.js";
import { valuesOf } from "../../core/forms.js";
import { currentQuery, linkTo, setQuery, subjectPlace } from "../../core/navigation.js";
import { failure } from "../../core/problems.js";
import { sampleFace } from "../../parts/faces.js";
import { onTyped } from "../../parts/subjects.js";

const PAGE_SIZE = 48;
const ORDERS = [
  ["name", "By name"],
  ["-enrolled_at", "Last enrolled first"],
  ["samples", "Fewest pictures first"],
];

export async function subjectsView({ gallery, subjects: total }) {
  const results = h("div.stack", { tabindex: -1 });
  const query = currentQuery();
  let latestRequest;

  /** `starts` has the cursor of each page after the first, up to the one to show. */
  async function showPage(starts) {
    const values = valuesOf(filters);
    setQuery({ ...values, pages: starts.join() });
    const options = { ...values, after: starts.at(-1), limit: PAGE_SIZE };
    const request = (latestRequest = read(["galleries", gallery, "subjects"], options));
    const shown = await request.then((page) => pageOf(page, starts), failure);
    if (request === latestRequest) fill(results, shown);
  }

  function pageOf({ subjects, next }, starts) {
    if (!subjects.length && !starts.length) return empty("Nobody has such a name");
    const turn = (label, to) =>
      button(label, () => showPage(to).then(() => results.focus()), null, { disabled: !to });
    const pager = h(
      "div.row.between",
      turn("Previous", starts.length > 0 && starts.slice(0, -1)),
      h("small", `Page ${starts.length + 1}`),
      turn("Next", next !== null && [...starts, next]),
    );
    const cards = subjects.map((subject) => personCard(gallery, subject));
    return [h("ul.people", cards), (next !== null || starts.length > 0) && pager];
  }

  const search = h("input", { type: "search", name: "search", value: query.search });
  const order = select("sort", ORDERS, query.sort);
  const filters = h(
    "form.filters",
    { role: "search", onsubmit: (event) => event.preventDefault() },
    field(`Find among ${people(total)}`, search),
    field("Order", order),
  );
  onTyped(search, () => showPage([]));
  order.onchange = () => showPage([]);
  await showPage(query.pages?.split(",") ?? []);
  return [filters, results];
}

function personCard(gallery, { subject, portrait, samples, suspended, enrolled_at }) {
  const words = h(
    "div.words",
    h("h3", subject),
    h("small", `${count(samples, "picture")} · ${date(enrolled_at)}`),
    suspended && badge("Suspended", "warning"),
  );
  const content = [sampleFace(gallery, subject, portrait), words];
  return h("li", linkTo(subjectPlace(gallery, subject), content, { class: "card" }));
}
