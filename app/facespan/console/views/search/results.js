// The answer of a search: its matches in groups, the possible ones apart, and what it leaves out.

import { h } from "../../core/dom.js";
import { badge, button, notice } from "../../core/elements.js";
import { checkbox } from "../../core/fields.js";
import { count, odds } from "../../core/format.js";
import { live } from "../../core/live.js";
import { toast } from "../../core/toasts.js";
import { confirmErasing } from "../../parts/erasing.js";
import { croppedFace, faceRow, missingFace } from "../../parts/faces.js";
import { otherPeople, usedInput, verdict } from "../../parts/verdict.js";

const MAX_CONFIRMED = 100; // The server's limit.

/**
 * Until `signal` is aborted, matches that someone erases leave the list. The search itself is not
 * repeated, since each is audited. `searchAgain` is given the ids that the user has confirmed.
 */
export function results(source, answer, { subject }, searchAgain, signal) {
  const confirmed = new Set(answer.matches.filter((match) => match.confirmed).map(source.idOf));
  const load = () => Promise.all([answer.matches, answer.possible].map(source.update));
  const draw = ([matches, possible]) =>
    drawResults(source, { ...answer, matches, possible }, subject, confirmed, searchAgain);
  return live(load, draw, { until: signal });
}

function drawResults(source, answer, subject, confirmed, searchAgain) {
  const { matches, possible, inputs } = answer;
  const listed = [...matches, ...possible];
  const ticked = () => listed.map(source.idOf).filter((id) => confirmed.has(id));
  const again = button("Search again", () => searchAgain(ticked()), "primary");
  const ask = () => askToErase(source, answer, () => searchAgain([]));
  const eraser = button(`Erase ${count(matches.length, source.noun)}`, ask, "danger");
  const isChanged = (match) => match.confirmed !== confirmed.has(source.idOf(match));
  // Until the next search, the matches are not those that the ticks ask for.
  const guardEraser = () => (eraser.disabled = listed.some(isChanged));
  guardEraser();

  function confirmation(match) {
    const id = source.idOf(match);
    const box = checkbox("confirmed", "It is them", { checked: confirmed.has(id) });
    box.oninput = ({ target }) => {
      if (target.checked && confirmed.size < MAX_CONFIRMED) confirmed.add(id);
      else confirmed.delete(id);
      target.checked = confirmed.has(id);
      guardEraser();
    };
    return box;
  }

  const markIfConfirmed = (match) =>
    match.confirmed && [badge("Confirmed by you", "accent"), confirmation(match)];
  return [
    h(
      "section.card.stack",
      summary(source, answer, subject),
      omissions(source, answer),
      otherPeople(inputs, h("p", "They were not searched for.")),
      source.erase && matches.length > 0 && h("div", eraser),
    ),
    matches.length > 0 &&
      h("section.stack", { "aria-label": "Matches" }, groups(source, matches, markIfConfirmed)),
    possible.length > 0 &&
      h(
        "section.stack.possible",
        { "aria-label": "Possible" },
        h("h2", `${possible.length} possible`),
        h(
          "p",
          "These are not alike enough to count, and some will be strangers. Tick only those that ",
          "you are sure of: the next search also looks for faces like theirs.",
        ),
        groups(source, possible, confirmation),
      ),
    (possible.length > 0 || confirmed.size > 0) && h("div", again),
  ];
}

function summary(source, answer, subject) {
  const { matches, withheld, searched, inputs, false_match_rate: rate } = answer;
  const { length } = matches;
  const spread = source.spread(new Set(matches.map(source.groupOf)).size);
  const isConfirmed = matches.some((match) => match.confirmed);
  const [label, title] = withheld ? ["Withheld", "Nothing to show"] : ["No match", "Nothing found"];
  return verdict(
    {
      faces: inputs.length > 0 && croppedFace(usedInput(inputs).crop),
      label: length ? ["Found", "good"] : [label, "warning"],
      title: length ? `${count(length, source.noun)} ${spread}` : title,
    },
    h("p", `Searched ${count(searched, source.noun)}`, subject && ` for ${subject}`, "."),
    length > 0 &&
      h(
        "p",
        `The chance that any match shows a stranger is at most ${odds(rate)}`,
        isConfirmed ? ", if those that you confirmed are right." : ".",
      ),
    h("p", "Faces that are small, covered or turned away may be missed."),
  );
}

function omissions({ noun }, { truncated, withheld, not_searched }) {
  const warning = (title, text) => notice("warning", title, h("p", text));
  return [
    truncated && warning("This list is not complete.", "More may match than it can hold."),
    withheld > 0 &&
      warning(`${count(withheld, noun)} withheld.`, "The face is that of a suspended person."),
    not_searched > 0 &&
      warning(
        `${count(not_searched, noun)} could not be searched.`,
        "The gallery has changed its model since then.",
      ),
  ];
}

function groups(source, matches, controls) {
  const item = (match) =>
    h(
      "li",
      match.crop ? croppedFace(match.crop) : missingFace(),
      h("div.words", source.describe(match), controls(match)),
    );
  const group = ([title, members]) =>
    h(
      "li.card.stack",
      h("header", h("h3", title), source.groupNote?.(members[0])),
      h("ul", members.map(item)),
    );
  const grouped = Map.groupBy(matches.toSorted(source.order), source.groupOf);
  return h("ul.found", { class: `${source.noun}s-found` }, [...grouped].map(group));
}

function askToErase(source, { matches, possible, truncated, withheld }, onErased) {
  const othersStay = possible.length > 0 || truncated || withheld > 0;

  function done({ erased }) {
    toast("good", `Erased ${count(erased, source.noun)}.`);
    onErased();
  }

  confirmErasing(
    {
      title: `Erase ${count(matches.length, source.noun)}`,
      ...source.erasure,
      send: (_, call) => source.erase(matches.map(source.idOf), call),
      done,
    },
    faceRow(matches),
    othersStay && h("p", "Only the listed matches go. Possible ones and any others stay."),
  );
}
