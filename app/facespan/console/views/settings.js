import { call } from "../core/api.js";
import { card, facts, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { eraseButton } from "../core/forms.js";
import { moveTo } from "../core/navigation.js";

export function settingsView(info) {
  async function erase() {
    await call("DELETE", ["galleries", info.gallery]);
    moveTo(["galleries"]);
  }

  const hasImages = info.space !== "vectors";
  const consequence = `The gallery goes, with ${count(info.subjects, "subject")} and all samples.`;
  return card(
    "Settings",
    facts({
      Space: info.space,
      Crop: hasImages && info.crop,
      Rank: info.rank,
      Dimension: info.dimension,
      Lighting: info.preprocess,
      Mirrors: info.mirror === null ? null : info.mirror ? "added" : "none",
      Mapper: info.mapper,
      "False match rate": info.false_match_rate ?? "default",
      Retention: info.retention_days ? count(info.retention_days, "day") : "for ever",
    }),
    h("small", "Fingerprint ", h("code", info.fingerprint)),
    h("div", eraseButton("Erase gallery", `Erase “${info.gallery}”?`, consequence, erase)),
  );
}
