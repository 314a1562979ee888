import { call } from "../core/api.js";
import { fill, h, moment, table } from "../core/dom.js";
import { empty, failure, loading } from "../core/feedback.js";
import { count } from "../core/format.js";
import { linkTo, onLeave, subjectPlace } from "../core/navigation.js";

const PAGE = 50;
const SEARCH_PAGE = 1000; // The API has no search, so the console reads pages, as large as may be.
const TYPING_MS = 200;

export async function subjectsView({ gallery, subjects: total }) {
  const results = h("div.stack.subjects", { tabindex: -1 });
  let search = new AbortController();
  let typing;
  onLeave(() => search.abort());

  async function showPage(text, starts) {
    search.abort();
    const { signal } = (search = new AbortController());
    const { found, next } = await findPage(gallery, text, starts.at(-1), signal);
    if (signal.aborted) return;
    if (!found.length) return fill(results, empty("No subject has such a name"));
    const turn = (label, to) => {
      const onclick = () => turnTo(text, to).then(() => results.focus());
      return h("button", { disabled: !to, onclick }, label);
    };
    const pager = h(
      "div.row.between",
      turn("Previous", starts.length > 1 && starts.slice(0, -1)),
      h("small", `Page ${starts.length}`),
      turn("Next", next && [...starts, next]),
    );
    fill(results, subjectTable(gallery, found), (next || starts.length > 1) && pager);
  }

  async function turnTo(text, starts) {
    fill(results, loading("Searching…"));
    await showPage(text, starts).catch((error) => fill(results, failure(error)));
  }

  function oninput({ target }) {
    clearTimeout(typing);
    typing = setTimeout(() => turnTo(folded(target.value.trim()), [0]), TYPING_MS);
  }

  await showPage("", [0]);
  const label = "Find by name";
  const finder = h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
  const top = h("div.row.between", h("h2", count(total, "subject")), finder);
  return h("section.card.stack", top, results);
}

/** Subjects after the cursor `after` whose names hold `text`: a page of them, or all there are. */
async function findPage(gallery, text, after, signal) {
  const found = [];
  let next = after;
  do {
    const query = { after: next, limit: text ? SEARCH_PAGE : PAGE };
    const page = await call("GET", ["galleries", gallery, "subjects"], { query });
    found.push(...page.subjects.filter(({ subject }) => folded(subject).includes(text)));
    next = page.next;
  } while (next && found.length < PAGE && !signal.aborted);
  return { found, next };
}

/** So that "jose" finds "José". */
function folded(name) {
  return name.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function subjectTable(gallery, subjects) {
  const row = ({ subject, samples, rank, enrolled_at }) => [
    linkTo(subjectPlace(gallery, subject), subject),
    samples,
    rank,
    moment(enrolled_at),
  ];
  return table(["Subject", "Samples", "Rank", "Last enrolled"], subjects.map(row));
}
