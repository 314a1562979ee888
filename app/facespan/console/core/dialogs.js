// Modal dialogs.

import { h } from "./dom.js";
import { button } from "./elements.js";
import { changeForm, outcomeArea, submitButton } from "./forms.js";
import { onLeave } from "./navigation.js";

/** The dialog is removed when it closes, or when the user leaves its view. */
export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title }, h("div.stack", h("h2", title), content));
  dialog.addEventListener("close", () => dialog.remove());
  onLeave(() => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeButton(label = "Cancel") {
  return button(label, ({ target }) => target.closest("dialog").close());
}

/**
 * A form in a dialog. When `send(values)` succeeds, it closes and calls `done(answer)`.
 * It cannot be cancelled in between, since the server would make the change all the same.
 */
export function formDialog({ title, action, kind, cancel, send, done, explain }, ...content) {
  const outcome = outcomeArea();
  const closer = closeButton(cancel);

  async function sendLocked(values) {
    closer.disabled = true;
    dialog.setAttribute("closedby", "none");
    try {
      return await send(values);
    } finally {
      closer.disabled = false;
      dialog.removeAttribute("closedby");
    }
  }

  function show(answer) {
    dialog.close();
    done(answer);
  }

  const options = { send: sendLocked, show, explain, outcome, task: () => title };
  const buttons = h("div.row.end", closer, submitButton(action, kind));
  const dialog = openDialog(title, changeForm(options, content, outcome, buttons));
  return dialog;
}

/** Ask before calling `send`, which erases something. */
export function confirmErasing({ title, consequence, ...options }, ...content) {
  const warning = h("p", `${consequence} This cannot be undone.`);
  formDialog({ title, action: "Erase", kind: "danger", ...options }, content, warning);
}
