// Messages that outlast the view that caused them.

import { h } from "./dom.js";
import { button, notice } from "./elements.js";

const SUCCESS_MS = 6000;

const tray = document.querySelector("#toasts");

/** A success goes away by itself. Anything else stays until it is dismissed. */
export function toast(tone, title, ...content) {
  const remove = () => shown.remove();
  const dismiss = button("×", remove, "quiet", { "aria-label": "Dismiss" });
  const shown = h("div.toast", notice(tone, title, content), dismiss);
  tray.append(shown);
  if (tone === "good") setTimeout(remove, SUCCESS_MS);
}

export function clearToasts() {
  tray.replaceChildren();
}
