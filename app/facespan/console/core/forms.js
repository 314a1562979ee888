// Forms that call the server. Each has these options:
//   send(values)          makes the call. Blank fields are left out of `values`.
//   show(answer, values)  gives the elements for `outcome`.
//   explain(problem)      may give elements that replace the usual notice of a failure.
//   busy                  is the text to show meanwhile.

import { fill, h } from "./dom.js";
import { alertNotice, loading } from "./elements.js";
import { labelOf } from "./fields.js";
import { reload } from "./live.js";
import { withoutBlanks } from "./navigation.js";
import { failure, messageOf } from "./problems.js";
import { toast } from "./toasts.js";

export function submitButton(text, kind) {
  return h("button.primary", { class: kind }, text);
}

/** Where a form's result or failure goes. Screen readers announce it. */
export function outcomeArea(...placeholder) {
  return h("div.outcome.stack", { "aria-live": "polite" }, placeholder);
}

/**
 * A form that only asks a question. Any edit removes the answer, even one still on its way, so
 * that a name never stands beside pictures or options that did not produce it.
 */
export function queryForm(options, ...content) {
  const element = h("form.stack", { onsubmit, oninput }, content);
  const reset = resetter(element, options.outcome);
  let edits = 0;

  function oninput() {
    edits++;
    reset();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    const editsWhenSent = edits;
    const result = await submit(element, options);
    if (edits === editsWhenSent && element.isConnected) present(element, options, result);
  }

  return element;
}

/**
 * A form that changes something on the server. The change goes ahead even if the user leaves, and
 * its outcome then appears as a toast under the name that `task(values)` gives. That toast holds
 * what `showLater(answer, values)` gives, if there is more to say than "done". If `send` gives
 * nothing, then nothing was changed.
 */
export function changeForm(options, ...content) {
  const element = h("form.stack", { onsubmit, oninput }, content);
  const reset = resetter(element, options.outcome);

  function oninput() {
    if (!element.ariaBusy) reset();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    const confirmClosing = (event) => event.preventDefault();
    addEventListener("beforeunload", confirmClosing);
    const result = await submit(element, options);
    removeEventListener("beforeunload", confirmClosing);
    if (element.isConnected) return present(element, options, result);
    const task = options.task(result.values);
    const { problem, answer, values } = result;
    if (problem) toast("bad", `${task}: failed`, h("p", messageOf(problem)));
    else if (answer && options.showLater) toast("accent", task, options.showLater(answer, values));
    else if (answer) toast("good", `${task}: done`);
    reload();
  }

  return element;
}

export function valuesOf(element) {
  const entries = [...new FormData(element)].map(([name, value]) => [name, value.trim()]);
  return withoutBlanks(Object.fromEntries(entries));
}

function resetter(element, outcome) {
  const placeholder = [...outcome.children];
  return () => {
    element.ariaBusy = null;
    for (const control of element.elements) control.ariaInvalid = null;
    fill(outcome, placeholder);
  };
}

async function submit(element, { send, outcome, busy = "Working…" }) {
  const values = valuesOf(element);
  element.ariaBusy = "true";
  fill(outcome, loading(busy));
  try {
    return { values, answer: await send(values) };
  } catch (problem) {
    return { values, problem };
  }
}

function present(element, { show, explain, outcome }, { values, answer, problem }) {
  element.ariaBusy = null;
  const refusal = () =>
    explain?.(problem, values) || fieldErrors(element, problem) || failure(problem);
  fill(outcome, problem ? refusal() : answer && show(answer, values));
  outcome.firstElementChild?.scrollIntoView({ block: "nearest" });
}

/** Name each refused field by its label, and bring it into view. */
function fieldErrors(element, { fields = [] }) {
  if (!fields.length) return null;
  const lines = fields.map(({ name, message }) => {
    const control = element.elements.namedItem(name);
    if (!control?.closest) return h("p", message);
    control.ariaInvalid = "true";
    control.closest("details")?.setAttribute("open", "");
    return h("p", `${labelOf(control)}: ${message}`);
  });
  return alertNotice("bad", "Check what you entered.", lines);
}
