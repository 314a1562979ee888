// Shows the user's files, and the faces in them. A box is [x, y, width, height] in pixels.

import { badge, fill, h, styled } from "../core/dom.js";
import { onLeave } from "../core/navigation.js";

const STATUSES = {
  used: ["Used", "good"],
  duplicate: ["Duplicate", null],
  no_face: ["No face", "warning"],
  ambiguous_face: ["Several faces", "warning"],
  other_person: ["Other person", "bad"],
  unreadable: ["Unreadable", "bad"],
};
const CLOSE_UP_MARGIN = 1.3; // A detector's box leaves out hair and ears.

/** One file of a set, and what the server made of it. */
export class Tile {
  #url;
  #boxes = h("div.boxes");
  #verdict = h("div.verdict");

  constructor(file, remove) {
    this.file = file;
    this.#url = URL.createObjectURL(file);
    onLeave(() => URL.revokeObjectURL(this.#url));
    const label = `Remove ${file.name}`;
    this.element = h(
      "li.tile",
      h("div.frame", this.#picture(null, this.#boxes)),
      h("span.file-name", { title: file.name }, file.name),
      this.#verdict,
      h("button.remove", { type: "button", "aria-label": label, onclick: remove }, "×"),
    );
  }

  /** Show an entry of `inputs`. */
  report({ status, detail, box, faces }) {
    const [label, tone] = STATUSES[status];
    const note = detail ?? (faces > 1 && `${faces} faces seen`);
    fill(this.#verdict, badge(label, tone), note && h("small", note));
    if (box) this.mark(box, tone);
  }

  mark(box, tone, label) {
    const outline = h("div.box", { class: tone }, label && h("span", label));
    this.#boxes.append(styled(outline, boxVariables(box)));
  }

  unmark() {
    fill(this.#boxes);
  }

  clear() {
    this.unmark();
    fill(this.#verdict);
  }

  /** A face cut out of the picture, or of the clip's frame at `time`. */
  closeUp([x, y, width, height], time) {
    const side = CLOSE_UP_MARGIN * Math.max(width, height);
    const square = [x + (width - side) / 2, y + (height - side) / 2, side, side];
    return styled(h("div.close-up", this.#picture(time)), boxVariables(square));
  }

  /** The style sheet places boxes by --across and --down, the picture's size in pixels. */
  #picture(time, overlay) {
    const media = this.file.type.startsWith("video/")
      ? h("video", { src: `${this.#url}#t=${time ?? 0}`, preload: "metadata", playsinline: true })
      : h("img", { loading: "lazy", decoding: "async", alt: "", src: this.#url });
    const picture = h("div.picture", media, overlay);
    const measure = () => {
      const across = media.naturalWidth ?? media.videoWidth;
      const down = media.naturalHeight ?? media.videoHeight;
      if (across) styled(picture, { across, down });
      else giveUp(); // The browser can play only this clip's sound.
    };
    const giveUp = () => picture.replaceWith(h("small.no-preview", "No preview"));
    media.onload = media.onloadedmetadata = measure;
    media.onerror = giveUp;
    return picture;
  }
}

function boxVariables([x, y, width, height]) {
  return { x, y, width, height };
}
