// Fields, and forms that send them.

import { fill, h } from "./dom.js";
import { cancelButton, failure, loading, openDialog } from "./feedback.js";

export function field(label, control, hint) {
  return h("div.field", h("label", h("span", label), control), hint && h("small", hint));
}

export function nameInput(name, attributes) {
  return h("input", { name, required: true, autocomplete: "off", ...attributes });
}

export function numberInput(name, attributes) {
  return h("input", { name, type: "number", min: 0, step: "any", ...attributes });
}

/** `options` maps values to labels. The first is chosen. */
export function select(name, options) {
  const option = ([value, label]) => h("option", { value }, label);
  return h("select", { name }, Object.entries(options).map(option));
}

export function checkbox(name, label) {
  return h("label.check", h("input", { type: "checkbox", name, value: "true" }), label);
}

export function moreOptions(...fields) {
  // A field that the browser objects to has to be in view.
  const details = h("details", h("summary", "Options"), h("div.fields", fields));
  details.addEventListener("invalid", () => (details.open = true), { capture: true });
  return details;
}

export function submitButton(text) {
  return h("button.primary", text);
}

/** Where a form's result or error goes. Screen readers announce it. */
export function outcomeArea(...placeholder) {
  return h("div.outcome.stack", { "aria-live": "polite" }, placeholder);
}

/**
 * A form that hands its filled-in fields to `send`, and puts what that returns or throws in
 * `outcome`. Blank fields are left out, so that the server's defaults apply. An outcome
 * goes when a picker's set changes, so that no name stands beside someone else's pictures.
 */
export function form({ send, outcome, busy = "Working…" }, ...content) {
  const placeholder = [...outcome.children];
  const onsetchange = () => fill(outcome, placeholder);
  const element = h("form.stack", { onsubmit, onsetchange }, content);

  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    const entries = [...new FormData(element)].map(([name, value]) => [name, value.trim()]);
    const values = Object.fromEntries(entries.filter(([, value]) => value));
    element.ariaBusy = "true";
    fill(outcome, loading(busy));
    fill(outcome, await send(values).catch(failure));
    element.ariaBusy = null;
    outcome.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  return element;
}

/** A form in a dialog, which stays open until `send` succeeds. */
export function formDialog(title, button, send, ...content) {
  const outcome = outcomeArea();
  const sendAndClose = (values) => send(values).then(() => dialog.close());
  const buttons = h("div.row.end", cancelButton(), button);
  const dialog = openDialog(
    title,
    form({ send: sendAndClose, outcome }, content, outcome, buttons),
  );
}

/** A button that asks before it calls `erase`. */
export function eraseButton(label, question, consequence, erase) {
  const warning = `${consequence} This cannot be undone.`;
  const ask = () =>
    formDialog(question, h("button.danger.primary", "Erase"), erase, h("p", warning));
  return h("button.danger", { type: "button", onclick: ask }, label);
}
