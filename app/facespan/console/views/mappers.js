import { call } from "../core/api.js";
import { badge, h, heading } from "../core/dom.js";
import { withCode } from "../core/feedback.js";
import { href } from "../core/navigation.js";

const STATUSES = {
  ready: ["Ready", "good"],
  training: ["Training", "warning"],
  failed: ["Failed", "bad"],
};

export async function mappersView() {
  const { mappers } = await call("GET", ["mappers"]);
  return [
    heading("Mappers", "A mapper removes nuisances, such as pose and light, from a face's pixels."),
    h("div.cards", mappers.map(mapperCard)),
    h("p.muted", withCode("Train one for your own cameras with `facespan mapper train`.")),
  ];
}

function mapperCard({ mapper, status, transform, invariance, nuisances }) {
  return h(
    "a.card",
    { href: href(["mappers", mapper]) },
    h("div.row.between", h("h2", mapper), badge(...STATUSES[status])),
    h("p", nuisances.map(({ name }) => name).join(", ")),
    h("small", `${transform} · ${invariance}`),
  );
}
