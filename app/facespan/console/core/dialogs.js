// Modal dialogs.

import { call, dryRun, ifUnchanged } from "./api.js";
import { fill, h } from "./dom.js";
import { button } from "./elements.js";
import { changeForm, outcomeArea, submitButton } from "./forms.js";
import { reload } from "./live.js";
import { onLeave, refresh } from "./navigation.js";
import { failure } from "./problems.js";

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
 * A form in a dialog. When `send(values, call)` succeeds, it closes, calls `done(answer, values)`
 * and reloads the page's data.
 *
 * With `effects`, it first gives `send` a dry run to call, and shows `effects(result, values)`. It
 * goes ahead only if they are empty, or are those that the user saw when they pressed the button.
 * A dialog that has no fields, or `isFilledIn`, shows them as it opens. For a call that has no dry
 * run, `preview(values)` asks the server instead.
 *
 * A dialog that acts on a person gives their `etag`, which holds its calls to whom the user saw.
 */
export function formDialog(options, ...content) {
  const { title, action, kind, cancel, send, effects, done, etag } = options;
  const { preview = (values) => send(values, ifUnchanged(etag, dryRun)) } = options;
  const explain = (problem, values) => explainChange(problem) || options.explain?.(problem, values);
  const [outcome, closer] = [outcomeArea(), closeButton(cancel)];
  const submitter = submitButton(action, kind);
  const foreseen = h("div.words.effects", { role: "status" });

  async function sendOnceSeen(values) {
    if (effects) {
      const [seen, mayOnlyAsk] = [foreseen.textContent, isOpening];
      try {
        fill(foreseen, await effects(await preview(values), values));
      } catch (problem) {
        forgetEffects();
        if (dialog.open) throw problem;
      }
      if (mayOnlyAsk || !dialog.open) return null;
      if (![seen, ""].includes(foreseen.textContent)) {
        fill(submitter, "Confirm").scrollIntoView({ block: "nearest" });
        foreseen.scrollIntoView({ block: "nearest" });
        return null;
      }
    }
    // The server would make the change all the same, so it cannot be cancelled from here on.
    lock(true);
    return send(values, ifUnchanged(etag, call)).finally(() => lock(false));
  }

  function lock(isLocked) {
    closer.disabled = isLocked;
    dialog.setAttribute("closedby", isLocked ? "none" : "closerequest");
  }

  function forgetEffects() {
    fill(foreseen);
    fill(submitter, action);
  }

  function show(answer, values) {
    dialog.close();
    done?.(answer, values);
    reload();
  }

  const form = changeForm(
    { send: sendOnceSeen, show, explain, outcome, task: () => title },
    content,
    foreseen,
    outcome,
    h("div.row.end", closer, submitter),
  );
  form.addEventListener("input", forgetEffects);
  const dialog = openDialog(title, form);
  let isOpening = Boolean(effects) && (options.isFilledIn ?? !form.querySelector("input"));
  if (isOpening) form.requestSubmit();
  isOpening = false;
  return dialog;
}

function explainChange({ cause }) {
  if (cause !== "subject_changed") return null;
  const shown = failure({ message: "Someone else has changed this person, so nothing was done." });
  shown.append(button("Close and reload", refresh));
  return shown;
}
