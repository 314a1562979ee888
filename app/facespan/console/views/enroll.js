// The Enroll tab: add a person, or more pictures of one.

import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { button, empty, notice } from "../core/elements.js";
import { checkbox, moreOptions } from "../core/fields.js";
import { count } from "../core/format.js";
import { changeForm, outcomeArea, submitButton } from "../core/forms.js";
import { linkTo, subjectPlace } from "../core/navigation.js";
import { failure } from "../core/problems.js";
import { may } from "../core/session.js";
import { doubtOf, overriddenSuspensions } from "../parts/doubts.js";
import { croppedFace, faceRow } from "../parts/faces.js";
import { subjectField, subjectLinks } from "../parts/subjects.js";
import { otherPeople, verdict } from "../parts/verdict.js";
import { Picker } from "../sets/picker.js";
import { faceChoice, severalPeople } from "../sets/refusals.js";
import { statusBadge, unreadableNote } from "../sets/tile.js";

const NAME_HINT = "If this name is enrolled already, the pictures are added to that person.";
const FORCE_HINT = "This also lets through a printed photo, and the face of a suspended person.";

export function enrollView({ gallery, space, crop }, knownName) {
  const picker = new Picker("Pictures of this person");
  const outcome = outcomeArea(
    empty(
      "Several pictures work better than one",
      "Use a short clip, or four or more photos in different light and from different sides.",
      crop === "aligned" && "This gallery takes the whole picture as the face, so crop them first.",
    ),
  );
  let sentTiles, sentSubject;
  let insists = false;

  function send({ subject = "", force = insists || null, name_visits }) {
    // A face in a group photo was chosen for one name, so another name needs a new choice.
    if (subject !== sentSubject) for (const tile of picker.tiles) tile.chosenBox = null;
    sentSubject = subject;
    sentTiles = picker.tiles;
    const face = sentTiles.flatMap(({ chosenBox }, index) =>
      chosenBox ? `${index}:${chosenBox}` : [],
    );
    const path = [...subjectPlace(gallery, subject), "samples"];
    const query = { force, name_visits, face, crops: true };
    return picker.send((files) => call("POST", path, { query, files: { files } }));
  }

  /** Clear what was sent, but keep a name or pictures that were entered during the request. */
  function show(enrollment, { subject, name_visits }) {
    if (form.elements.subject.value.trim() === subject) form.elements.subject.value = "";
    if (form.elements.force?.checked) form.elements.force.click();
    picker.setTiles(picker.tiles.filter((tile) => !sentTiles.includes(tile)));
    return result(gallery, enrollment, name_visits);
  }

  function enrollAnyway() {
    insists = true;
    form.requestSubmit();
    insists = false;
  }

  function explain(problem, { subject }) {
    const hasMovedOn = picker.tiles !== sentTiles || form.elements.subject.value.trim() !== subject;
    if (subject && hasMovedOn) {
      return failure({ message: `${subject} was not enrolled.` }, problem.message);
    }
    if (problem.code === "mixed_people") return severalPeople(problem, picker);
    if (problem.cause === "ambiguous_face") return faceChoice(problem, picker, subject);
    const doubt = doubtOf(problem, subject);
    if (!doubt) return null;
    const shown = failure(doubt);
    if (doubt.claim) shown.append(button(doubt.claim, enrollAnyway));
    return shown;
  }

  const task = ({ subject }) => `Enrolling ${subject}`;
  const form = changeForm(
    { send, show, explain, outcome, task, busy: "Enrolling…" },
    subjectField(gallery, "Name", { value: knownName, hint: NAME_HINT }),
    picker.element,
    may("match") &&
      may("visits") &&
      checkbox("name_visits", "Also recognise them in earlier visits"),
    space === "embedding" &&
      may("enroll") &&
      moreOptions(
        checkbox("force", "Also keep faces that look like someone else", { hint: FORCE_HINT }),
      ),
    submitButton("Enroll"),
  );
  return h("div.columns", h("section.card", form), outcome);
}

function result(gallery, enrollment, namesVisits) {
  const { subject, samples, inputs, also_matches, similar_names, suspended } = enrollment;
  const used = inputs.filter(({ status }) => status === "used");
  const leftOut = inputs.filter(({ status }) => status !== "used");
  const added = used.flatMap((input) => input.samples).length;
  const label = added === samples ? "Enrolled" : added ? "Pictures added" : "Nothing new";
  const face = croppedFace((used[0] ?? inputs[0]).crop);
  const links = (names) => subjectLinks(gallery, names);
  const overridden = overriddenSuspensions(gallery, enrollment);
  const mergeAdvice = may("enroll") && " If it is one person, open either and choose Merge.";
  const warning = (title, names, advice) =>
    names.length > 0 && notice("warning", title, h("p", links(names), advice, mergeAdvice));
  return h(
    "section.card.stack",
    verdict(
      { faces: face, label: [label, added ? "good" : "warning"], title: subject },
      h("p", `The gallery has ${count(samples, "picture")} of them.`),
      namesVisits && h("p", `${count(enrollment.visits_named, "earlier visit")} got their name.`),
    ),
    faceRow(used.slice(1)),
    suspended && notice("warning", "They are suspended, and so will not be named."),
    overridden && notice("warning", "A suspension was overridden.", overridden),
    enrollment.also_matches_failed &&
      notice("warning", "Whether this face is enrolled under another name could not be checked."),
    leftOut.length > 0 && leftOutList(leftOut),
    otherPeople(used, h("p", "They were not enrolled.")),
    warning(
      "This face may be enrolled under another name.",
      also_matches.map((candidate) => candidate.subject),
      " looks the same, so Identify may name neither.",
    ),
    warning("A very similar name is enrolled already.", similar_names, "."),
    may("enroll") &&
      h("div", linkTo(subjectPlace(gallery, subject), "Open their page", { class: "button" })),
  );
}

function leftOutList(inputs) {
  const row = (input) =>
    h("li", croppedFace(input.crop), h("span.file-name", input.name), statusBadge(input));
  return [
    h("h3", `${count(inputs.length, "file")} left out`),
    h("ul.left-out", inputs.map(row)),
    inputs.map(unreadableNote),
  ];
}
