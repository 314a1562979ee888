// The Settings tab.

import { call } from "../../core/api.js";
import { confirmErasing } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { button, card, facts, folded } from "../../core/elements.js";
import { redirect } from "../../core/navigation.js";
import { session } from "../../core/session.js";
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

function eraseCard(info) {
  const { gallery, archive } = info;
  const rest = archive ? ". The files stay" : " and all visits";
  const consequence = `This erases the gallery, with ${contentsOf(info)}${rest}.`;
  const ask = () =>
    confirmErasing({
      title: `Erase “${gallery}”`,
      consequence,
      send: () => call("DELETE", ["galleries", gallery]),
      done: () => {
        session.results.clear();
        redirect(["galleries"]);
      },
    });
  return card("Erase", h("p.muted", consequence), h("div", button("Erase gallery", ask, "danger")));
}
