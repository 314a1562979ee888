// Gathers a set: by dropping files or a folder, by choosing files, or from the camera.

import { fill, h } from "../core/dom.js";
import { button } from "../core/elements.js";
import { count } from "../core/format.js";
import { icon } from "../core/icons.js";
import { onLeave } from "../core/navigation.js";
import { failure, Problem } from "../core/problems.js";
import { openCamera } from "./camera.js";
import { droppedFiles } from "./dropped.js";
import { Tile, unreadableNote } from "./tile.js";

/** Like any control of a form, its element fires `input` whenever the set changes. */
export class Picker {
  tiles = [];
  #label;
  #list = h("ul.tiles");
  #prompt = h("p");
  #footer = h("div.row.between");
  #notes = h("div.words");
  #input = h("input", { type: "file", multiple: true, hidden: true });
  #chooser = button("Choose files", () => this.#input.click());
  // Once a set has been sent, whatever came of it, new files are probably of the next person.
  #wasSent = false;
  #requestsSent = 0;

  /** `useCamera(takePictures)` may offer another camera in the place of the plain one. */
  constructor(label, useCamera = (takePictures) => takePictures()) {
    this.#label = label;
    const takePictures = () => openCamera(this.#add);
    const camera = button([icon("camera"), "Use camera"], () => useCamera(takePictures));
    const zone = h("div.drop-zone", this.#prompt, h("div.row", this.#chooser, camera), this.#input);
    const parts = [zone, this.#list, this.#notes, this.#footer];
    this.element = h("fieldset.picker", h("legend", label), parts);
    this.#input.onchange = () => {
      this.#add([...this.#input.files]);
      this.#input.value = "";
    };
    this.element.ondragover = () => zone.classList.add("over");
    this.element.ondragleave = () => zone.classList.remove("over");
    this.element.ondrop = ({ dataTransfer }) => {
      zone.classList.remove("over");
      droppedFiles(dataTransfer).then(this.#add, (error) => fill(this.#notes, failure(error)));
    };
    onLeave(() => this.tiles.forEach((tile) => tile.dispose()));
    this.#update();
  }

  /**
   * Pass the files to `request`, then show what became of each, even if the set was refused.
   * In a comparison, `side` says which half of the answer is about this set.
   */
  async send(request, side) {
    const tiles = this.tiles; // The user may change the set before the answer comes.
    if (!tiles.length) {
      const advice = `Add some under “${this.#label}”.`;
      throw new Problem({ message: "There are no pictures yet.", advice });
    }
    const number = ++this.#requestsSent;
    const report = (inputs = []) => {
      if (number !== this.#requestsSent) return; // The tiles now show a later request's faces.
      for (const tile of tiles) tile.clearReport();
      for (const input of inputs) tiles[input.index].report(input);
    };
    report();
    this.#setSent(true);
    try {
      const answer = await request(tiles.map((tile) => tile.file));
      // A mapper's render is a PNG, which has no `inputs`.
      const inputs = side ? answer.inputs[side] : (answer.inputs ?? []);
      report(inputs);
      if (tiles === this.tiles) fill(this.#notes, inputs.map(unreadableNote));
      return answer;
    } catch (problem) {
      if (problem.side === side) report(problem.inputs);
      throw problem;
    }
  }

  setTiles(tiles) {
    for (const tile of this.tiles) if (!tiles.includes(tile)) tile.dispose();
    this.tiles = tiles;
    const elements = tiles.map((tile) => tile.element);
    fill(this.#list, elements);
    this.#setSent(this.#wasSent && tiles.length > 0);
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #add = (files) => {
    if (!files.length) return;
    const added = files.map((file) => {
      const tile = new Tile(file, () => this.#keep(this.tiles.filter((other) => other !== tile)));
      return tile;
    });
    const kept = this.#wasSent ? [] : this.tiles;
    this.#wasSent = false;
    this.setTiles([...kept, ...added]);
  };

  #keep(tiles) {
    this.setTiles(tiles);
    this.#chooser.focus({ preventScroll: true }); // The button that had the focus is gone.
  }

  #setSent(wasSent) {
    this.#wasSent = wasSent;
    this.#update();
  }

  #update() {
    const addMore = () => {
      this.#setSent(false);
      this.#chooser.focus({ preventScroll: true });
    };
    const actions = h(
      "div.row",
      this.#wasSent && button("Add to these", addMore, "quiet"),
      button("Clear", () => this.#keep([]), "quiet"),
    );
    const total = this.tiles.length;
    const usualPrompt = total ? "Drop more here" : "Drop photos, clips or a folder here";
    fill(this.#prompt, this.#wasSent ? "New pictures will replace these" : usualPrompt);
    fill(this.#footer, total > 0 && [h("small", count(total, "file")), actions]);
    fill(this.#notes);
  }
}
