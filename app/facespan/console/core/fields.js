// The controls of forms.

import { fill, h } from "./dom.js";
import { badge } from "./elements.js";

export function field(label, control, hint) {
  return h("div.field", h("label", h("span", label), control), hint && h("small", hint));
}

export function nameInput(name, attributes) {
  return h("input", { name, required: true, autocomplete: "off", ...attributes });
}

export function numberInput(name, attributes) {
  return h("input", { name, type: "number", min: 0, step: "any", ...attributes });
}

/** `options` is a list of [value, label]. The first is the default, unless `chosen` names one. */
export function select(name, options, chosen = options[0]?.[0]) {
  const option = ([value, label]) =>
    h("option", { value, selected: String(value) === String(chosen) }, label);
  return h("select", { name }, options.map(option));
}

/** A ticked box sends "true", and an unticked one nothing. */
export function checkbox(name, label, { hint, checked = false } = {}) {
  const input = h("input", { type: "checkbox", name, value: "true", checked });
  return h("div.field.check", h("label", input, h("span", label)), hint && h("small", hint));
}

/** Radio buttons in a row, from a list of [value, label]. The first is chosen. */
export function segments(name, label, options) {
  const option = ([value, text], index) =>
    h("label", h("input", { type: "radio", name, value, checked: index === 0 }), text);
  return h("div.segments", { role: "radiogroup", "aria-label": label }, options.map(option));
}

/** Folded fields. Those that the user has changed are listed beside the title, to stay in sight. */
export function moreOptions(...fields) {
  const changed = h("span.row");
  const details = h("details.options", h("summary", "Options", changed), h("div.fields", fields));
  details.addEventListener("input", () => {
    const controls = [...details.querySelectorAll("[name]:enabled")];
    fill(changed, controls.filter(isChanged).map(settingBadge));
  });
  details.addEventListener("invalid", () => (details.open = true), { capture: true });
  return details;
}

export function labelOf(control) {
  return control.closest("label")?.querySelector("span")?.textContent ?? control.name;
}

function isChanged(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (control.selectedOptions) return !control.selectedOptions[0]?.defaultSelected;
  return control.value !== control.defaultValue;
}

function settingBadge(control) {
  const value = control.selectedOptions?.[0].text ?? control.value;
  const label = labelOf(control);
  return badge(control.type === "checkbox" ? label : `${label}: ${value}`, "warning");
}
