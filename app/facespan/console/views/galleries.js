import { call, Problem } from "../core/api.js";
import { h, heading } from "../core/dom.js";
import { empty } from "../core/feedback.js";
import { count } from "../core/format.js";
import {
  field,
  formDialog,
  moreOptions,
  nameInput,
  numberInput,
  submitButton,
} from "../core/forms.js";
import { go, href } from "../core/navigation.js";
import { describeSpace, rankField, spaceFields } from "../parts/space.js";

export async function galleriesView() {
  const { galleries } = await call("GET", ["galleries"]);
  return [
    heading(
      "Galleries",
      "A gallery is a group of subjects that are searched together.",
      h("button.primary", { onclick: askForGallery }, "New gallery"),
    ),
    galleries.length
      ? h("div.cards", galleries.map(galleryCard))
      : empty("No galleries", "This key can reach none. Create one, or use another key."),
  ];
}

function galleryCard(info) {
  return h(
    "a.card",
    { href: href(["galleries", info.gallery]) },
    h("h2", info.gallery),
    h("p", count(info.subjects, "subject")),
    h("small", describeSpace(info)),
  );
}

function askForGallery() {
  formDialog(
    "New gallery",
    submitButton("Create"),
    create,
    field("Name", nameInput("name")),
    spaceFields(),
    moreOptions(
      rankField(),
      field(
        "False match rate",
        numberInput("false_match_rate", { max: 1, placeholder: "default" }),
      ),
      field(
        "Retention in days",
        numberInput("retention_days", { placeholder: "for ever" }),
        "Erases a subject this long after its last enrollment.",
      ),
    ),
  );
}

async function create({ name = "", ...settings }) {
  // PUT would apply these settings to a gallery that exists, and a retention period erases.
  const { galleries } = await call("GET", ["galleries"]);
  if (galleries.some(({ gallery }) => gallery === name.normalize())) {
    throw new Problem({ title: "A gallery has this name already.", detail: "Choose another." });
  }
  await call("PUT", ["galleries", name], { json: settings });
  go(["galleries", name]);
}
