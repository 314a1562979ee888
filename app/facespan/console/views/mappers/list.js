// The list of mappers, which follows those that are training.

import { read } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { badge, heading, withCode } from "../../core/elements.js";
import { live } from "../../core/live.js";
import { linkTo } from "../../core/navigation.js";

const STATUSES = {
  ready: ["Ready", "good"],
  training: ["Training", "warning"],
  failed: ["Failed", "bad"],
};

export async function mappersView() {
  const draw = ({ mappers }) => h("div.cards", mappers.map(mapperCard));
  return [
    heading("Mappers", "A mapper removes nuisances, such as pose and light, from a face."),
    await live(() => read(["mappers"]), draw),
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
