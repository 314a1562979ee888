// The list of mappers, which follows those that are training.

import { read } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { badge, heading, withCode } from "../../core/elements.js";
import { repeat } from "../../core/live.js";
import { linkTo } from "../../core/navigation.js";

const STATUSES = {
  ready: ["Ready", "good"],
  training: ["Training", "warning"],
  failed: ["Failed", "bad"],
};

export function mappersView() {
  const [cards, status] = [h("div.cards"), h("div")];
  let shownStatuses;

  async function update() {
    const { mappers } = await read(["mappers"]);
    const statuses = JSON.stringify(mappers.map(({ mapper, status }) => [mapper, status]));
    // Redrawing takes the keyboard focus from a card, so it is done only after a change.
    if (statuses !== shownStatuses) fill(cards, mappers.map(mapperCard));
    shownStatuses = statuses;
    return mappers.some(({ status }) => status === "training");
  }

  repeat(update, status);
  return [
    heading("Mappers", "A mapper removes nuisances, such as pose and light, from a face."),
    status,
    cards,
    h("p.muted", withCode("Train one for your own cameras with `facespan mapper train`.")),
  ];
}

function mapperCard({ mapper, status, model, nuisances }) {
  const content = [
    h("div.row.between", h("h2", mapper), badge(...STATUSES[status])),
    h("p.muted", nuisances.map(({ name }) => name).join(", ")),
    h("p.muted", model ? `On the vectors of ${model}` : "On pixels"),
  ];
  return linkTo(["mappers", mapper], content, { class: "card" });
}
