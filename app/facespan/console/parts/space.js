// The settings of a space, as fields and in words.

import { call } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { failure } from "../core/feedback.js";
import { field, numberInput, select } from "../core/forms.js";

const SPACES = {
  embedding: "For ordinary photos and video. The most accurate.",
  pixels: "For controlled capture under varied light.",
  invariant: "For a fixed rig with a trained mapper.",
  vectors: "For your own model's vectors, sent through the API.",
};

export function cropField() {
  const hint = "detect finds the face. aligned takes the whole image, already cropped.";
  return field("Crop", select("crop", { detect: "detect", aligned: "aligned" }), hint);
}

/** A choice among the `offered` spaces, followed by the fields that belong to the chosen one. */
export function spaceFields(offered = Object.keys(SPACES)) {
  const space = select("space", Object.fromEntries(offered.map((name) => [name, name])));
  const [purpose, own] = [h("span"), h("div.own-fields")];
  const crop = cropField();

  async function update() {
    const chosen = space.value;
    fill(purpose, SPACES[chosen]);
    crop.hidden = crop.querySelector("select").disabled = chosen === "vectors";
    fill(own);
    const fields = await fieldsOf(chosen).catch(failure);
    if (space.value === chosen) fill(own, fields);
  }

  space.onchange = update;
  update();
  return h("div.fields", field("Space", space, purpose), crop, own);
}

export function rankField() {
  const attributes = { name: "rank", placeholder: "auto", pattern: "auto|full|[0-9]+" };
  return field("Rank", h("input", attributes), "auto, full or a number.");
}

export function describeSpace({ space, crop, mapper, dimension }) {
  const detail = space === "vectors" ? `${dimension} values` : crop === "aligned" && "aligned";
  return [space, mapper, detail].filter(Boolean).join(" · ");
}

async function fieldsOf(space) {
  switch (space) {
    case "pixels":
      return [
        field(
          "Lighting",
          select("preprocess", { raw: "As it is", tan_triggs: "Tan-Triggs filter" }),
        ),
        field("Mirrors", select("mirror", { true: "Add each image's mirror", false: "None" })),
      ];
    case "invariant": {
      const { mappers } = await call("GET", ["mappers"]);
      const ready = mappers.filter(({ status }) => status === "ready");
      const option = ({ mapper }) => h("option", { value: mapper }, mapper);
      return field("Mapper", h("select", { name: "mapper" }, ready.map(option)));
    }
    case "vectors":
      return field("Dimension", numberInput("dimension", { required: true, step: 1 }));
    default:
      return [];
  }
}
