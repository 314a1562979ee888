// Saves an answer of the server as a file. A plain link could not send the key.

import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { button } from "../core/elements.js";
import { onLeave } from "../core/navigation.js";
import { messageOf } from "../core/problems.js";
import { toast } from "../core/toasts.js";

export function downloadButton(label, path, fileName) {
  async function download({ target }) {
    target.ariaBusy = "true";
    try {
      const href = URL.createObjectURL(await (await request("GET", path)).blob());
      h("a", { href, download: fileName }).click();
      onLeave(() => URL.revokeObjectURL(href));
    } catch (problem) {
      toast("bad", `${label}: failed`, h("p", messageOf(problem)));
    }
    target.ariaBusy = null;
  }

  return button(label, download);
}
