// The Settings tab.

import { call, read } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { button, card, facts, folded } from "../../core/elements.js";
import { redirect } from "../../core/navigation.js";
import { confirmErasing } from "../../parts/erasing.js";
import { CROPS, LIGHTING, SPACES } from "../../parts/settings-fields.js";
import { contentsOf } from "../../parts/subjects.js";
import { settingsForm } from "./form.js";
import { modelCard } from "./rebuild.js";

export async function settingsView(info) {
  const model = info.space === "embedding" && (await modelCard(info.gallery));
  return h(
    "div.columns",
    card("Settings", settingsForm(info)),
    h("div.stack", model, fixedCard(info), eraseCard(info)),
  );
}

function fixedCard(info) {
  return card(
    "Fixed when it was created",
    facts({
      Method: SPACES[info.space].label,
      Pictures: info.space !== "vectors" && CROPS[info.crop],
      Mapper: info.mapper,
      Lighting: LIGHTING[info.preprocess],
      Mirrors: info.mirror !== null && (info.mirror ? "Added" : "None"),
    }),
    folded(
      "Technical details",
      facts({
        Rank: info.rank,
        Dimension: info.dimension,
        Fingerprint: h("code", info.fingerprint),
      }),
    ),
  );
}

function eraseCard({ gallery, archive }) {
  const path = ["galleries", gallery];
  const consequence = archive
    ? "The archive goes with all that it has indexed. The files stay."
    : "The gallery goes with all its people and visits.";
  const ask = () =>
    confirmErasing({
      title: `Erase “${gallery}”`,
      consequence,
      // Everything goes, so reading the gallery tells as much as a dry run would.
      preview: () => read(path),
      effects: (now) => h("strong", `This erases ${contentsOf(now)}.`),
      send: () => call("DELETE", path),
      done: () => redirect(["galleries"]),
    });
  return card("Erase", h("p.muted", consequence), h("div", button("Erase gallery", ask, "danger")));
}
