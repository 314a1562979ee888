// Loading, empty and error states, and dialogs.

import { h } from "./dom.js";
import { onLeave, refresh } from "./navigation.js";

// What to add to the server's remedy, which is written for callers of the API.
const ADVICE = {
  forbidden: "Sign out to use another key. `facespan keys create` makes one.",
  mixed_people: "Remove the pictures of other people, and try again.",
};

export function loading(text = "Loading…") {
  return h("p.loading", { role: "status" }, text);
}

export function empty(title, ...advice) {
  return h(
    "div.empty",
    h("h2", title),
    advice.map((line) => h("p", line)),
  );
}

export function notice(tone, title, ...content) {
  return h("div.notice", { class: tone }, h("strong", title), content);
}

export function failure(error) {
  const lines = [error.message, ADVICE[error.code]].filter(Boolean);
  const shown = notice(
    "bad",
    error.title ?? "The console failed.",
    lines.map((line) => h("p", withCode(line))),
  );
  shown.role = "alert";
  return shown;
}

/** A failure that stands in the place of a view. */
export function failedView(error) {
  const shown = failure(error);
  const mayPass = !error.status || error.status >= 500;
  if (mayPass) shown.append(h("button", { onclick: refresh }, "Try again"));
  return shown;
}

/** The server marks commands and fields with backticks. */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", part) : part));
}

/** Open a modal dialog. It is gone once it closes, or its view does. */
export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title }, h("div.stack", h("h2", title), content));
  dialog.addEventListener("close", () => dialog.remove());
  onLeave(() => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function cancelButton() {
  const onclick = ({ target }) => target.closest("dialog").close();
  return h("button", { type: "button", onclick }, "Cancel");
}
