// Pictures that may be under the wrong name, and people who may be enrolled twice.

import { h } from "../../core/dom.js";
import { button, card } from "../../core/elements.js";
import { people } from "../../core/format.js";
import { linkTo, subjectPlace } from "../../core/navigation.js";
import { may } from "../../core/session.js";
import { captioned, sampleFace, subjectFace } from "../../parts/faces.js";
import { subjectLink } from "../../parts/subjects.js";
import { askToMerge } from "../subjects/merge.js";
import { sampleButtons } from "../subjects/sample.js";

export function mislabelsCard(info, evaluation) {
  const { gallery, keep_faces } = info;

  function row({ subject, sample: id, name, resembles }) {
    const sample = { id, name, resembles, has_face: keep_faces };
    const query = { sample: id };
    const likeness =
      resembles === null
        ? "does not look like their others"
        : ["looks like ", subjectLink(gallery, resembles)];
    return h(
      "li",
      showsFaces(info) && [
        captioned(sampleFace(gallery, subject, id), "Suspect"),
        captioned(subjectFace(gallery, subject), "Usual"),
      ],
      h(
        "div.words",
        h("p", "A picture of ", h("strong", subject), " ", likeness, "."),
        h("small", name && `${name} · `, h("code", id)),
      ),
      may("enroll") &&
        h(
          "div.row",
          linkTo(subjectPlace(gallery, subject), "See all their pictures", {
            query,
            class: "button",
          }),
          sampleButtons(gallery, { subject }, sample),
        ),
    );
  }

  return suspects(
    "Pictures that may be under the wrong name",
    evaluation.mislabels.map(row),
    evaluation,
  );
}

export function duplicatesCard(info, evaluation) {
  const { gallery } = info;

  function row({ subjects: [first, second] }) {
    const names = [subjectLink(gallery, first), " and ", subjectLink(gallery, second)];
    return h(
      "li",
      showsFaces(info) && [subjectFace(gallery, first), subjectFace(gallery, second)],
      h("div.words", h("p", names, " look like one person.")),
      may("enroll") && button("Merge", () => askToMerge(gallery, { subject: second }, first)),
    );
  }

  return suspects("People who may be enrolled twice", evaluation.duplicates.map(row), evaluation);
}

function suspects(title, rows, { examined, at_own_rate }) {
  const none = h("p.muted", `None among ${people(examined)}.`);
  const doubt = !at_own_rate && h("p.muted", "With so few people these are guesses. Check by eye.");
  return card(title, rows.length ? [doubt, h("ul.suspects", rows)] : none);
}

function showsFaces({ keep_faces }) {
  return keep_faces && may("enroll");
}
