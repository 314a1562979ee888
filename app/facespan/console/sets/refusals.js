// A set that the server refused because it shows several people, with ways to go on.

import { h } from "../core/dom.js";
import { alertNotice, button } from "../core/elements.js";
import { croppedFace, faceRow } from "../parts/faces.js";

export function showsSeveralPeople({ code, cause }) {
  return code === "mixed_people" || cause === "ambiguous_face";
}

/** The faces of the set, sorted by person. A person's button sends only their files again. */
export function severalPeople({ inputs }, picker, ...alternatives) {
  const grouped = inputs.filter(({ group }) => group !== null);
  const groups = [...Map.groupBy(grouped, ({ group }) => group).values()];
  const rows = groups.map((members, number) => {
    const onclick = () => resend(picker, members);
    const label = { "aria-label": `Use only person ${number + 1}` };
    const choice = groups.length > 1 && button("Use only these", onclick, null, label);
    return h("div.row.between", faceRow(members), choice);
  });
  const unsorted = inputs.flatMap(({ others }) => others);
  return refusal(
    "These pictures show more than one person.",
    rows,
    faceRow(unsorted),
    alternatives,
  );
}

/** The faces of a group photo, as buttons that send it again with that face chosen. */
export function faceChoice({ inputs }, picker, subject) {
  const photo = inputs.find(({ status }) => status === "ambiguous_face");
  const choices = photo.others.map(({ box, crop }, number) => {
    const onclick = () => {
      picker.tiles[photo.index].chosenBox = box;
      resend(picker, inputs);
    };
    return button(croppedFace(crop), onclick, "face-button", {
      "aria-label": `Face ${number + 1}`,
    });
  });
  return refusal(
    "This picture shows more than one person.",
    h("p", `Which is ${subject}?`),
    h("div.row", choices),
  );
}

function refusal(title, ...content) {
  return alertNotice("warning", title, h("div.stack", content));
}

function resend(picker, inputs) {
  picker.setTiles(inputs.map(({ index }) => picker.tiles[index]));
  picker.element.form.requestSubmit();
}
