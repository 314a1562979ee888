// What the element shows. It parses no HTML and has no <style>, which a strict policy would forbid.

import { STYLES } from "./styles.js";
import { TEXTS } from "./texts.js";

const HINT_MS = 1500; // Time to read or hear a text before a hint replaces or follows it.

function part(tag, name, attributes, ...children) {
  const element = document.createElement(tag);
  for (const pair of Object.entries({ part: name, ...attributes })) element.setAttribute(...pair);
  element.append(...children);
  return element;
}

/** A screen reader repeats a live region whenever it is written, even with the same text. */
function write(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}

export class View {
  video = part("video", "video", { playsinline: "", disablepictureinpicture: "" });
  button = part("button", "button", { type: "button" });
  #message = part("p", "message", { "aria-live": "assertive", tabindex: -1 });
  #advice = part("p", "advice", { "aria-live": "polite" });
  #panel;
  #texts = TEXTS;
  #shown = {};
  #changedAt = 0;
  #lastHint = null;

  constructor(root) {
    this.video.muted = true;
    const marks = [part("div", "oval"), part("div", "arrow")];
    const stage = part("div", "stage", { "aria-hidden": true }, this.video, ...marks);
    const parts = [this.#message, this.#advice, stage, this.button];
    this.#panel = part("div", "panel", { role: "group" }, ...parts);
    root.adoptedStyleSheets = [STYLES];
    root.append(this.#panel);
  }

  translate(texts) {
    this.#texts = { ...TEXTS, ...texts };
    this.#draw();
  }

  /** `state` and `action` are names of texts. Without an action there is no button. */
  show(state, action) {
    if (state === this.#shown.state && action === this.#shown.action) return;
    const losesFocus = !action && this.button.matches(":focus");
    this.#shown = { state, action };
    this.#changedAt = performance.now();
    this.#lastHint = null;
    this.#draw();
    if (losesFocus) this.#message.focus({ preventScroll: true });
  }

  /** Hints change with each frame, so one is shown only if it comes twice, and then stays a while. */
  hint(hint) {
    const isSteady = hint === this.#lastHint && performance.now() - this.#changedAt > HINT_MS;
    this.#lastHint = hint;
    if (!isSteady || hint === (this.#shown.hint ?? null)) return;
    this.#shown.hint = hint;
    this.#changedAt = performance.now();
    this.#draw();
  }

  #draw() {
    const { state = "", action, hint } = this.#shown;
    this.#panel.dataset.state = state;
    this.#panel.setAttribute("aria-label", this.#texts.title);
    write(this.#message, this.#texts[state]);
    write(this.#advice, this.#texts[hint ?? `${state}_advice`]);
    write(this.button, this.#texts[action]);
    this.button.dataset.action = action;
    this.button.hidden = !action;
  }
}
