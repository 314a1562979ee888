// The list of galleries, and the dialog that creates one.

import { call, read } from "../core/api.js";
import { formDialog } from "../core/dialogs.js";
import { h } from "../core/dom.js";
import { button, empty, facts, heading } from "../core/elements.js";
import { field, moreOptions, nameInput } from "../core/fields.js";
import { count, odds } from "../core/format.js";
import { live } from "../core/live.js";
import { go, linkTo } from "../core/navigation.js";
import { isLimited, may } from "../core/session.js";
import {
  keepFacesField,
  rankField,
  rateField,
  retentionField,
  spaceChoices,
  spaceFields,
  SPACES,
} from "../parts/settings-fields.js";
import { contentsOf } from "../parts/subjects.js";

export async function galleriesView() {
  const mayCreate = may("admin") && !isLimited();
  const draw = ({ galleries }) =>
    galleries.length
      ? h("div.cards", galleries.map(galleryCard))
      : empty("No galleries", mayCreate ? "Create one to begin." : "This key can reach none.");
  const [list, choices] = await Promise.all([
    live(() => read(["galleries"]), draw),
    mayCreate && spaceChoices(),
  ]);
  return [
    heading(
      "Galleries",
      "A gallery is a group of people who are searched together, such as your staff.",
      mayCreate && button("New gallery", () => askForGallery(choices), "primary"),
    ),
    list,
  ];
}

function galleryCard(info) {
  const { gallery, archive, space, retention_days: days, keep_faces } = info;
  const content = [
    h("h2", gallery),
    h(
      "p.muted",
      archive && "Archive · ",
      contentsOf(info),
      space !== "embedding" && ` · ${SPACES[space].label}`,
    ),
    facts({
      "False matches": odds(info.effective_false_match_rate),
      [archive ? "Erased" : "People erased"]: days ? `After ${count(days, "day")}` : "Never",
      Faces: keep_faces ? "Kept" : "Not kept",
    }),
  ];
  return linkTo(["galleries", gallery], content, { class: "card" });
}

function askForGallery(choices) {
  const done = ({ gallery }) => go(["galleries", gallery]);
  formDialog(
    { title: "New gallery", action: "Create", send: create, done },
    field("Name", nameInput("name", { placeholder: "Staff" })),
    keepFacesField(false),
    moreOptions(rateField("Standard"), retentionField(), spaceFields(choices), rankField()),
  );
}

function create({ name = "", ...settings }) {
  // Without the header, these settings would be applied to a gallery that has the same name.
  return call("PUT", ["galleries", name], { json: settings, headers: { "if-none-match": "*" } });
}
