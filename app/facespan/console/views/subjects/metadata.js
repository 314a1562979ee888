// A subject's metadata, which the console calls details, and the dialog that edits it.

import { parseJson } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { button } from "../../core/elements.js";
import { subjectPlace } from "../../core/navigation.js";
import { Problem } from "../../core/problems.js";
import { metadataFacts, metadataText } from "../../parts/subjects.js";

export function metadataCard(gallery, person) {
  const none = h("p.muted", "Add details such as a department. They are shown with each match.");
  return h(
    "section.card.stack",
    h(
      "div.row.between",
      h("h2", "Details"),
      button("Edit details", () => askToEdit(gallery, person)),
    ),
    metadataFacts(person.metadata) || none,
  );
}

function askToEdit(gallery, { subject, metadata, etag }) {
  const rows = new Set();
  const list = h("div.stack");

  function addRow([name, value] = ["", ""]) {
    const remove = () => {
      rows.delete(row);
      row.element.remove();
      adder.focus();
    };
    const row = editor(name, value, remove);
    rows.add(row);
    list.append(row.element);
    row.element.firstChild.focus();
  }

  function send(_, call) {
    const entries = [...rows]
      .map((row) => row.entry())
      .filter(([name, value]) => name || value !== "");
    const edited = Object.fromEntries(entries);
    if (Object.keys(edited).length < entries.length) {
      throw new Problem({ message: "Two details have the same name." });
    }
    return call("PATCH", subjectPlace(gallery, subject), { json: { metadata: edited } });
  }

  const adder = button("Add a detail", () => addRow());
  Object.entries(metadata).forEach(addRow);
  if (!rows.size) addRow();
  const title = `Details of “${subject}”`;
  formDialog({ title, action: "Save", send, etag }, list, h("div", adder));
}

/** The inputs of one entry. An untouched value stays exactly as it is. */
function editor(name, value, remove) {
  const input = (label, placeholder, text) =>
    h("input", { "aria-label": label, placeholder, value: text });
  const nameInput = input("Name of the detail", "Department", name);
  const valueInput = input(name ? `Value of ${name}` : "Value", "Sales", metadataText(value));
  const remover = button("×", remove, "quiet", { "aria-label": `Remove ${name || "this detail"}` });
  const original = valueInput.value;
  const edited = (text) => (text === original ? value : parsedLike(value, text));
  return {
    element: h("div.pair-of-fields", nameInput, valueInput, remover),
    entry: () => [nameInput.value, edited(valueInput.value)],
  };
}

/** Text stays text. A number, list or object that a program stored is edited as JSON. */
function parsedLike(original, text) {
  try {
    return typeof original === "string" ? text : parseJson(text);
  } catch {
    const advice = "To replace it with text, remove the detail and add it again.";
    throw new Problem({ message: `“${text}” is not a number or other JSON value.`, advice });
  }
}
