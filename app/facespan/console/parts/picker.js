// Gathers a set: by dropping files or a folder, by choosing files, or from the camera.

import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { failure } from "../core/feedback.js";
import { count } from "../core/format.js";
import { openCamera } from "./camera.js";
import { droppedFiles } from "./dropped.js";
import { Tile } from "./pictures.js";

export class Picker {
  tiles = [];
  list = h("ul.tiles");
  #label;
  #prompt = h("p");
  #total = h("div.row.between");
  #trouble = h("div");
  #chooser = h("button", { type: "button" }, "Choose files");
  // Files that come after an answer are most likely of someone else, so they start a new set.
  #answered = false;

  constructor(label) {
    this.#label = label;
    const input = h("input", { type: "file", multiple: true, hidden: true });
    input.onchange = () => {
      this.#add([...input.files]);
      input.value = "";
    };
    this.#chooser.onclick = () => input.click();
    const useCamera = () => openCamera((files) => this.#add(files));
    const camera = h("button", { type: "button", onclick: useCamera }, "Use camera");
    const zone = h("div.drop-zone", this.#prompt, h("div.row", this.#chooser, camera), input);
    const parts = [zone, this.#trouble, this.list, this.#total];
    this.element = h("fieldset.picker", h("legend", label), parts);
    this.element.ondragover = () => zone.classList.add("over");
    this.element.ondragleave = () => zone.classList.remove("over");
    this.element.ondrop = async ({ dataTransfer }) => {
      zone.classList.remove("over");
      await droppedFiles(dataTransfer).then(
        (files) => this.#add(files),
        (problem) => fill(this.#trouble, failure(problem)),
      );
    };
    this.#show([]);
  }

  /**
   * Give the files to `request`, then show what became of each, even if the set was refused.
   * In a comparison, `side` says which half of the answer is about this set.
   */
  async send(request, side) {
    if (!this.tiles.length) {
      const detail = `Drop or choose files under “${this.#label}”, or use the camera.`;
      throw new Problem({ title: "There are no pictures yet.", detail });
    }
    for (const tile of this.tiles) tile.clear();
    this.element.disabled = true; // Reports name files by their place in the set.
    try {
      const answer = await request(this.tiles.map((tile) => tile.file));
      this.#report(side ? answer.inputs[side] : answer.inputs);
      this.#show(this.tiles, { answered: true });
      return answer;
    } catch (problem) {
      if (problem.side === side) this.#report(problem.inputs);
      throw problem;
    } finally {
      this.element.disabled = false;
    }
  }

  #report(inputs = []) {
    for (const input of inputs) this.tiles[input.index].report(input);
  }

  #add(files) {
    if (this.element.disabled || !files.length) return;
    const tiles = files.map((file) => {
      const tile = new Tile(file, () => this.#keep(this.tiles.filter((other) => other !== tile)));
      return tile;
    });
    this.#show(this.#answered ? tiles : [...this.tiles, ...tiles]);
  }

  #keep(tiles) {
    this.#show(tiles);
    this.#chooser.focus({ preventScroll: true }); // The button that had the focus is gone.
  }

  #show(tiles, { answered = false } = {}) {
    if (tiles !== this.tiles) {
      fill(
        this.list,
        tiles.map((tile) => tile.element),
      );
      this.element.dispatchEvent(new Event("setchange", { bubbles: true }));
    }
    fill(this.#trouble);
    this.tiles = tiles;
    this.#answered = answered;
    const clear = h("button.quiet", { type: "button", onclick: () => this.#keep([]) }, "Clear");
    fill(this.#total, tiles.length > 0 && [h("small", count(tiles.length, "file")), clear]);
    fill(this.#prompt, answered ? "Drop a new set here" : "Drop photos, clips or a folder here");
  }
}
