import { call, parseJson, Problem } from "../core/api.js";
import { card, facts, h, moment, table } from "../core/dom.js";
import { notice } from "../core/feedback.js";
import { count } from "../core/format.js";
import {
  eraseButton,
  field,
  form,
  formDialog,
  nameInput,
  outcomeArea,
  submitButton,
} from "../core/forms.js";
import { linkTo, moveTo, refresh, subjectPlace } from "../core/navigation.js";

export async function subjectView({ gallery, space }, name) {
  const path = subjectPlace(gallery, name);
  const subject = await call("GET", path);
  const toList = () => moveTo(["galleries", gallery, "subjects"]);

  async function rename({ name: to = "" }) {
    const renamed = await call("PATCH", path, { json: { subject: to } });
    moveTo(subjectPlace(gallery, renamed.subject));
  }

  function askForName() {
    const input = nameInput("name", { value: name });
    formDialog(`Rename “${name}”`, submitButton("Rename"), rename, field("New name", input));
    input.select();
  }

  const erase = () => call("DELETE", path).then(toList);
  const consequence = `The subject goes, with ${count(subject.samples, "sample")}.`;
  const summary = card(
    subject.subject,
    facts({
      Samples: subject.samples,
      Rank: subject.rank,
      "Last enrolled": moment(subject.enrolled_at),
    }),
    h(
      "div.row",
      space !== "vectors" &&
        linkTo(["galleries", gallery, "enroll", name], "Add pictures", { class: "button" }),
      h("button", { onclick: askForName }, "Rename"),
      eraseButton("Erase subject", `Erase “${name}”?`, consequence, erase),
    ),
  );
  return h(
    "div.columns",
    h("div.stack", summary, metadataCard(path, subject.metadata)),
    samplesCard(path, subject.sample_details, space, toList),
  );
}

function metadataCard(path, metadata) {
  async function send({ text = "{}" }) {
    await call("PATCH", path, { json: { metadata: objectIn(text) } });
    return notice("good", "Saved.");
  }

  const text = JSON.stringify(metadata, null, 2);
  const editor = h("textarea", { name: "text", rows: 5, spellcheck: "false" }, text);
  const outcome = outcomeArea();
  const fields = [field("A JSON object, returned with each match", editor), outcome];
  return card("Metadata", form({ send, outcome }, fields, h("div", h("button", "Save"))));
}

function objectIn(text) {
  try {
    const value = parseJson(text);
    if (value?.constructor === Object) return value;
    throw new Error('Write it in braces, such as {"team": "analysis"}.');
  } catch (error) {
    throw new Problem({ title: "This is not a JSON object.", detail: error.message });
  }
}

function samplesCard(path, samples, space, toList) {
  const isLast = samples.length === 1;
  const consequence = isLast
    ? "It is the last one, so the subject goes too."
    : "The subject is worked out again from the others.";
  const row = ({ id, name }) => {
    const erase = () => call("DELETE", [...path, "samples", id]).then(isLast ? toList : refresh);
    const button = eraseButton("Erase", `Erase the sample “${name ?? id}”?`, consequence, erase);
    button.classList.add("quiet");
    button.ariaLabel = `Erase sample ${id}`;
    return [name ?? h("span.muted", "unnamed"), h("code", id), button];
  };
  const kept = space === "pixels" ? "a small grey picture of each face" : "a vector for each face";
  return card(
    "Samples",
    h("p.muted", `The server keeps ${kept}, and not the file.`),
    table(["File", "Id", ""], samples.map(row)),
  );
}
