import { call } from "../core/api.js";
import { card, facts, fill, h, heading, moment, table } from "../core/dom.js";
import { empty, failure, notice } from "../core/feedback.js";
import { count, percent } from "../core/format.js";
import { eraseButton, form, outcomeArea, submitButton } from "../core/forms.js";
import { moveTo, onLeave, refresh } from "../core/navigation.js";
import { Picker } from "../parts/picker.js";
import { cropField } from "../parts/space.js";

const POLL_MS = 1000;

export async function mapperView(name) {
  const path = ["mappers", name];
  const info = await call("GET", path);
  const erase = () => call("DELETE", path).then(() => moveTo(["mappers"]));
  const isBuiltIn = info.created_at === null;
  const body = {
    ready: () => [renderer(info), measurements(info)],
    training: () => progress(path, info.progress),
    failed: () => notice("bad", "Training failed.", h("p", info.error)),
  };
  return [
    heading(
      info.mapper,
      [
        `${info.transform} · ${info.invariance} · `,
        isBuiltIn ? "built in" : moment(info.created_at),
      ],
      !isBuiltIn && eraseButton("Erase mapper", `Erase “${name}”?`, "Its training is lost.", erase),
    ),
    body[info.status](),
    info.skipped > 0 && skippedFiles(info),
  ];
}

function progress(path, share) {
  const bar = h("progress", { value: share, "aria-label": "Training" });
  const shown = card("Training", bar);
  const timer = setInterval(poll, POLL_MS);
  onLeave(() => clearInterval(timer));

  async function poll() {
    try {
      const info = await call("GET", path);
      bar.value = info.progress;
      if (info.status !== "training" && shown.isConnected) refresh();
    } catch (error) {
      clearInterval(timer);
      fill(shown, failure(error));
    }
  }

  return shown;
}

function renderer({ mapper, nuisances }) {
  const picker = new Picker("A picture of a face");
  const outcome = outcomeArea(
    empty("See what the mapper has learnt", "It redraws one face at every value of each nuisance."),
  );

  async function send(query) {
    const path = ["mappers", mapper, "render"];
    const png = await picker.send((files) => call("POST", path, { query, files: { files } }));
    const grid = await createImageBitmap(png);
    const side = grid.height / nuisances.length;
    const sliders = nuisances.map((nuisance, row) => slider(nuisance, grid, side, row));
    return card("The face, redrawn", h("div.renders", sliders));
  }

  const fields = [picker.element, cropField(), submitButton("Render")];
  return h(
    "div.columns",
    h("section.card", form({ send, outcome, busy: "Rendering…" }, fields)),
    outcome,
  );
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

function measurements({ metrics, dimension }) {
  if (!metrics) return null;
  const { rank1, discriminability: share } = metrics;
  return card(
    "On people held out of training",
    facts({
      Images: metrics.images.toLocaleString("en"),
      People: metrics.subjects,
      "Held out": metrics.held_out_subjects,
      Dimension: dimension,
    }),
    table(
      ["Measure", "Pixels", "Mapped"],
      [
        ["Named from one enrolled image", percent(rank1.before), percent(rank1.after)],
        ["Variance that lies between people", percent(share.before), percent(share.after)],
      ],
    ),
  );
}

function skippedFiles({ skipped, skipped_files }) {
  const rows = skipped_files.map(({ name, reason }) => [name, reason]);
  return card(`${count(skipped, "file")} left out of training`, table(["File", "Reason"], rows));
}
