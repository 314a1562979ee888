// One file of a set, and what the server found in it.

import { fill, h, styled } from "../core/dom.js";
import { badge, button } from "../core/elements.js";
import { clipTime, count } from "../core/format.js";
import { taggedFace } from "../parts/faces.js";

const STATUSES = {
  used: ["Used", "accent"],
  duplicate: ["Repeated", null],
  no_face: ["No face", "warning"],
  ambiguous_face: ["Several faces", "warning"],
  other_person: ["Someone else", "bad"],
  mixed_people: ["Not used", "warning"],
  unreadable: ["Unreadable", "bad"],
};

export function statusBadge({ status }) {
  return badge(...STATUSES[status]);
}

/** Why a file could not be read. Every other status explains itself. */
export function unreadableNote({ status, name, detail }) {
  const partlyRead = status === "used" && detail;
  return (status === "unreadable" || partlyRead) && h("small", `${name}: ${detail}`);
}

export class Tile {
  /** The box of the face that the user picked, in a photo of several people. */
  chosenBox = null;
  #url;
  #boxes = h("div.boxes");
  #crops = h("div.crops");
  #frame = h("div.frame");
  #status = h("div.status");

  constructor(file, remove) {
    this.file = file;
    this.#url = URL.createObjectURL(file);
    this.element = h(
      "li.tile",
      fill(this.#frame, this.#preview(), this.#crops),
      h("span.file-name", { title: file.name }, file.name),
      this.#status,
      button("×", remove, "remove", { "aria-label": `Remove ${file.name}` }),
    );
    // Chromium ignores a WebP's orientation tag, so a box could land on the wrong person.
    if (file.type === "image/webp") this.#useCrops();
  }

  /** Show an entry of an answer's `inputs`. */
  report(input) {
    const { status, times, other_people } = input;
    const notes = [
      times.length > 0 && `Frames from ${clipTime(times[0])} to ${clipTime(times.at(-1))}`,
      other_people > 0 && status === "used" && count(other_people, "other person", "other people"),
    ];
    const lines = notes.filter(Boolean).map((note) => h("small", note));
    fill(this.#status, statusBadge(input), lines);
    if (input.crop) this.mark({ ...input, time: times[0] }, STATUSES[status][1]);
  }

  /** Point out a face: by a box on the preview where that is reliable, and else by its crop. */
  mark({ box, time, crop }, tone, number) {
    const marked = taggedFace(crop, tone, number);
    this.#crops.append(marked);
    if (!box || typeof time === "number") return marked.classList.add("unboxed");
    const [x, y, width, height] = box;
    const outline = h("div.box", { class: tone }, number && h("span.tag", number));
    this.#boxes.append(styled(outline, { x, y, width, height }));
  }

  unmark() {
    fill(this.#boxes);
    fill(this.#crops);
  }

  clearReport() {
    this.unmark();
    fill(this.#status);
  }

  dispose() {
    URL.revokeObjectURL(this.#url);
  }

  #useCrops() {
    this.#frame.classList.add("use-crops");
  }

  /** The style sheet places boxes by --across and --down, the picture's size in pixels. */
  #preview() {
    const isClip = this.file.type.startsWith("video/");
    const media = isClip
      ? h("video", { src: this.#url, preload: "metadata", playsinline: true })
      : h("img", { loading: "lazy", decoding: "async", alt: "", src: this.#url });
    const picture = h("div.picture", media, this.#boxes);
    media.onerror = () => {
      picture.replaceWith(h("small.no-preview", "No preview"));
      this.#useCrops();
    };
    media.onload = media.onloadedmetadata = () => {
      const across = media.naturalWidth ?? media.videoWidth;
      const down = media.naturalHeight ?? media.videoHeight;
      if (across) styled(picture, { across, down });
      else media.onerror(); // The browser can play only this clip's sound.
    };
    if (isClip) this.#useCrops(); // Its first frame may show someone else.
    return picture;
  }
}
