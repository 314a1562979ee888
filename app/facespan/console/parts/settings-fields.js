// The fields for a gallery's settings, which New gallery, Settings and Compare share.

import { read } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { checkbox, field, numberInput, select } from "../core/fields.js";
import { odds } from "../core/format.js";

export const SPACES = {
  embedding: { label: "Face model", hint: "For ordinary photos and video. The most accurate." },
  pixels: { label: "Pixels", hint: "For controlled capture under varied light." },
  invariant: { label: "Mapper", hint: "For a fixed rig that has a trained mapper." },
  vectors: { label: "Your own vectors", hint: "For vectors that are sent through the API." },
};
export const CROPS = { detect: "Find the face", aligned: "Already cropped to the face" };
export const LIGHTING = { raw: "As it is", tan_triggs: "Tan-Triggs filter" };
const RATES = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6];

/** The blank choice, which leaves the rate to the server, is called `usual`. */
export function rateField(usual, chosen) {
  const rates = [...new Set([...RATES, chosen].filter(Boolean))].sort((a, b) => b - a);
  const options = [["", usual], ...rates.map((rate) => [rate, odds(rate)])];
  const hint = "How often a stranger may get a name. A stricter rate misses more people.";
  return field("False match rate", select("false_match_rate", options, chosen ?? ""), hint);
}

export function retentionField(days, isArchive) {
  const input = numberInput("retention_days", { value: days, placeholder: "Never" });
  return isArchive
    ? field("Erase appearances after (days)", input, "Counted from when they were indexed.")
    : field("Erase people after (days)", input, "Counted from when they were last enrolled.");
}

export function keepFacesField(checked) {
  const hint =
    "Stores a small picture of each enrolled face, so that staff can see who is who, and the " +
    "gallery can move to a better model later. These pictures are personal data, and are erased " +
    "with the person. Without them, only numbers that describe each face are stored.";
  return checkbox("keep_faces", "Keep faces", { hint, checked });
}

export function cropField(chosen) {
  return field("Pictures", select("crop", Object.entries(CROPS), chosen));
}

export function modelField(models) {
  const options = models.map(({ name }) => [name, name]);
  return field("Model", select("model", options, models.find((model) => model.default)?.name));
}

export function rankField() {
  const attributes = { name: "rank", placeholder: "auto", pattern: "auto|full|[1-9][0-9]*" };
  const input = h("input", { ...attributes, title: "auto, full or a whole number" });
  return field("Rank", input, "Directions kept for each set: auto, full or a number.");
}

/** The models, and the mappers on pixels, that the server has. */
export async function spaceChoices() {
  const [{ models }, { mappers }] = await Promise.all([read(["models"]), read(["mappers"])]);
  return { models, mappers: mappers.filter(({ status, model }) => status === "ready" && !model) };
}

/** A choice among the `offered` spaces, followed by the fields that belong to the chosen one. */
export function spaceFields({ models, mappers }, offered = Object.keys(SPACES)) {
  const options = offered.map((name) => [name, SPACES[name].label]);
  const space = select("space", options);
  const [hint, own] = [h("span"), h("div.contents")];
  const fieldsOf = {
    embedding: () => [models.length > 1 && modelField(models), cropField()],
    pixels: pixelFields,
    invariant: () => mapperFields(mappers),
    vectors: () => field("Dimension", numberInput("dimension", { required: true, step: 1 })),
  };
  space.oninput = () => {
    fill(hint, SPACES[space.value].hint);
    fill(own, fieldsOf[space.value]());
  };
  space.oninput();
  return [field("Method", space, hint), own];
}

function pixelFields() {
  const mirrors = { true: "Add each picture's mirror image", false: "None" };
  return [
    cropField(),
    field("Lighting", select("preprocess", Object.entries(LIGHTING))),
    field("Mirrors", select("mirror", Object.entries(mirrors))),
  ];
}

/** A mapper works on pictures that are cropped like those it was trained on. */
function mapperFields(mappers) {
  const options = mappers.map(({ mapper }) => [mapper, mapper]);
  const [choice, crop] = [select("mapper", options), h("div.contents")];
  choice.oninput = () => fill(crop, cropField(mappers[choice.selectedIndex].crop));
  choice.oninput();
  return [field("Mapper", choice), crop];
}
