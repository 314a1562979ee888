// A subject's samples, which the console calls pictures.

import { h } from "../../core/dom.js";
import { badge, button, card } from "../../core/elements.js";
import { pictures } from "../../core/format.js";
import { reload } from "../../core/live.js";
import { currentQuery, setQuery } from "../../core/navigation.js";
import { sampleFace } from "../../parts/faces.js";
import { sampleButtons, sampleDescription } from "./sample.js";

const BATCH = 60; // A subject may have thousands.
const UNCONFIRMED =
  "Unconfirmed pictures were added with a key that may only add. Nobody is named by them alone. " +
  "To confirm one, enroll it again.";

export function samplesToShow() {
  return Number(currentQuery().shown) || BATCH;
}

/** The sample that the address points at comes first, then the doubtful ones, then the newest. */
export function samplesCard({ gallery, keep_faces }, person, shown, keep) {
  const { subject, etag, sample_details } = person;
  const pointedAt = currentQuery().sample;
  const isDoubtful = ({ id, doubtful }) => doubtful || id === pointedAt;
  const priority = (sample) => isDoubtful(sample) + (sample.id === pointedAt);
  const samples = sample_details.toReversed().sort((a, b) => priority(b) - priority(a));

  const item = (sample) =>
    h(
      "li.sample",
      { class: isDoubtful(sample) && "warning" },
      sample.has_face && sampleFace(gallery, subject, sample.id),
      isDoubtful(sample) && badge("Someone else?", "warning"),
      sample.unconfirmed && badge("Unconfirmed", "warning"),
      sampleDescription(sample),
      samples.length > 1 && h("div.row", sampleButtons(gallery, person, sample, "quiet")),
    );

  function showMore() {
    setQuery({ ...currentQuery(), shown: shown + BATCH });
    reload();
  }

  const items = samples.slice(0, shown).map((sample) => keep([sample, etag], () => item(sample)));
  const notes = [
    !samples.length && "They cannot be recognised until pictures are added.",
    !keep_faces && "This gallery does not keep faces, so it cannot show them.",
    samples.some(({ unconfirmed }) => unconfirmed) && UNCONFIRMED,
  ];
  const paragraphs = notes.filter(Boolean).map((note) => h("p.muted", note));
  return card(
    pictures(samples.length),
    paragraphs,
    h("ul.samples", items),
    samples.length > shown && h("div", button("Show more", showMore)),
  );
}
