// Redraws a face at every value of each nuisance that a mapper knows.

import { call } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { card, empty } from "../../core/elements.js";
import { outcomeArea, queryForm, submitButton } from "../../core/forms.js";
import { cropField } from "../../parts/settings-fields.js";
import { Picker } from "../../sets/picker.js";

export function renderer({ mapper, nuisances, crop }) {
  const picker = new Picker("A picture of a face");
  const outcome = outcomeArea(
    empty("See what the mapper has learnt", "It redraws one face at every value of each nuisance."),
  );

  async function send(query) {
    const path = ["mappers", mapper, "render"];
    const png = await picker.send((files) => call("POST", path, { query, files: { files } }));
    return createImageBitmap(png);
  }

  function show(grid) {
    const side = grid.height / nuisances.length;
    const sliders = nuisances.map((nuisance, row) => slider(nuisance, grid, side, row));
    return card("The face, redrawn", h("div.renders", sliders));
  }

  const form = queryForm(
    { send, show, outcome, busy: "Rendering…" },
    picker.element,
    cropField(crop),
    submitButton("Render"),
  );
  return h("div.columns", h("section.card", form), outcome);
}

/** A render is a grid of squares: a row for each nuisance, a column for each of its values. */
function slider({ name, values }, grid, side, row) {
  const canvas = h("canvas", { width: side, height: side, role: "img" });
  const range = h("input", {
    type: "range",
    max: values.length - 1,
    "aria-label": name,
    oninput: draw,
  });
  const caption = h("figcaption");

  function draw() {
    const column = range.valueAsNumber;
    canvas.getContext("2d").drawImage(grid, -column * side, -row * side);
    range.ariaValueText = values[column].toLocaleString("en", { maximumSignificantDigits: 3 });
    canvas.ariaLabel = `The face at ${name} ${range.ariaValueText}`;
    fill(caption, `${name}: `, h("strong", range.ariaValueText));
  }

  range.value = Math.floor(values.length / 2);
  draw();
  return h("figure", canvas, range, caption);
}
