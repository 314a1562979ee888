// The Enroll tab: add a person, or more pictures of one.

import { call, dryRun, read } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { button, empty, notice } from "../core/elements.js";
import { checkbox, moreOptions } from "../core/fields.js";
import { count, date, pictures } from "../core/format.js";
import { changeForm, outcomeArea, submitButton, valuesOf } from "../core/forms.js";
import { linkTo, subjectPlace } from "../core/navigation.js";
import { failure, messageOf, Problem } from "../core/problems.js";
import { may } from "../core/session.js";
import { consentField, expiryOf } from "../parts/consent.js";
import { doubtOf, overriddenSuspensions } from "../parts/doubts.js";
import { croppedFace, faceRow, isPoor } from "../parts/faces.js";
import { similarNamesNotice, subjectField, subjectLinks } from "../parts/subjects.js";
import { otherPeople, verdict } from "../parts/verdict.js";
import { Picker } from "../sets/picker.js";
import { faceChoice, severalPeople } from "../sets/refusals.js";
import { statusBadge, unreadableNote } from "../sets/tile.js";
import { enrolledCard, enrollBySession } from "./guided.js";

const NAME_HINT = "If this name is enrolled already, the pictures are added to that person.";
const POOR_ADVICE =
  "The face is blurred, small or covered, so they may not be recognised. Add a sharp photo from " +
  "the front while they are here.";
const FORCE_HINT = "This also lets through a printed photo, and the face of a suspended person.";

export function enrollView({ gallery, space, crop }, knownName) {
  const picker = new Picker("Pictures of this person", useCamera);
  const outcome = outcomeArea(
    empty(
      "Several pictures work better than one",
      "Use a short clip, or four or more photos in different light and from different sides.",
      crop === "aligned" && "This gallery takes the whole picture as the face, so crop them first.",
    ),
  );
  let sentTiles, sentSubject;
  let distinctName; // One that the user has said is not the very similar, enrolled one.
  let overruled = null; // The cause of the doubt that the user has just answered.

  function send(values) {
    const { subject = "", force, name_visits } = values;
    // A face in a group photo was chosen for one name, so another name needs a new choice.
    if (subject !== sentSubject) for (const tile of picker.tiles) tile.chosenBox = null;
    sentSubject = subject;
    sentTiles = picker.tiles;
    const face = sentTiles.flatMap(({ chosenBox }, index) =>
      chosenBox ? `${index}:${chosenBox}` : [],
    );
    const path = [...subjectPlace(gallery, subject), "samples"];
    const insisting = overruled && { force: true, one_person: true };
    const query = { force, face, expires_at: expiryOf(values), crops: true, ...insisting };
    const mayHideSuspension = overruled && overruled !== "suspended";
    return picker.send(async (files) => {
      await raiseSimilarName(subject);
      if (mayHideSuspension)
        raiseSuspension(await dryRun("POST", path, { query, files: { files } }));
      return call("POST", path, { query: { ...query, name_visits }, files: { files } });
    });
  }

  /** A key that may not read people learns of a similar name only from the enrollment. */
  async function raiseSimilarName(subject) {
    if (!may("enroll") || !subject || subject === distinctName) return;
    const { similar_names } = await read(subjectPlace(gallery, subject)).then(
      () => ({}),
      (problem) => problem,
    );
    if (similar_names?.length)
      throw new Problem({
        message: "A very similar name is enrolled already.",
        cause: "similar_name",
        subject,
        similar_names,
      });
  }

  function askWhichName({ cause, subject, similar_names }, goOn) {
    if (cause !== "similar_name") return null;
    const offer = (label, name) =>
      button(label, () => {
        form.elements.subject.value = distinctName = name;
        form.dispatchEvent(new Event("input"));
        goOn();
      });
    const offers = similar_names.map((name) => offer(`It is ${name}`, name));
    const row = h("div.row", offers, offer(`${subject} is someone else`, subject));
    return similarNamesNotice(gallery, similar_names, h("p", "Nothing is saved yet."), row);
  }

  /** Clear what was sent, but keep a name or pictures that were entered during the request. */
  function show(enrollment, values) {
    // After a poor photo the name stays, for the next try.
    const isDone = !isPoor(enrollment.quality);
    if (isDone && form.elements.subject.value.trim() === values.subject)
      form.elements.subject.value = "";
    // Neither option may pass on to the next person.
    const { force, consent_day } = form.elements;
    if (force) force.checked = false;
    if (consent_day) consent_day.value = "";
    consent_day?.dispatchEvent(new Event("input", { bubbles: true }));
    picker.setTiles(picker.tiles.filter((tile) => !sentTiles.includes(tile)));
    return h("section.card.stack", showLater(enrollment, values));
  }

  function showLater(enrollment, values) {
    return result(gallery, enrollment, values.name_visits, expiryOf(values));
  }

  async function useCamera(takePictures) {
    const { subject, ...options } = valuesOf(form);
    // A session takes none of the form's options, and they must not be dropped.
    const suits = space === "embedding" && crop === "detect" && !Object.keys(options).length;
    if (!suits) return takePictures();
    try {
      await raiseSimilarName(subject);
      if (!(await enrollBySession(gallery, subject, takePictures))) return;
      form.elements.subject.value = "";
      fill(outcome, enrolledCard(gallery, subject));
    } catch (problem) {
      fill(outcome, askWhichName(problem, () => useCamera(takePictures)) || failure(problem));
    }
    outcome.scrollIntoView({ block: "nearest" });
  }

  function enrollDespite(cause) {
    overruled = cause;
    form.requestSubmit();
    overruled = null;
  }

  function explain(problem, { subject }) {
    const hasMovedOn = picker.tiles !== sentTiles || form.elements.subject.value.trim() !== subject;
    if (subject && hasMovedOn) {
      return failure({ message: `${subject} was not enrolled.` }, messageOf(problem));
    }
    if (problem.code === "mixed_people") return severalPeople(problem, picker);
    if (problem.cause === "ambiguous_face") return faceChoice(problem, picker, subject);
    const doubt = doubtOf(problem, subject);
    if (!doubt) return askWhichName(problem, () => form.requestSubmit());
    const shown = failure(doubt);
    const insist = doubt.claim && button(doubt.claim, () => enrollDespite(problem.cause));
    return fill(shown, [...shown.children], faceRow(problem.inputs ?? []), insist);
  }

  const task = ({ subject }) => `Enrolling ${subject}`;
  const form = changeForm(
    { send, show, showLater, explain, outcome, task, busy: "Enrolling…" },
    subjectField(gallery, "Name", { value: knownName, hint: NAME_HINT }),
    picker.element,
    may("match") &&
      may("visits") &&
      checkbox("name_visits", "Also recognise them in earlier visits"),
    may("enroll") &&
      moreOptions(
        consentField(),
        space === "embedding" &&
          checkbox("force", "Also keep faces that look like someone else", { hint: FORCE_HINT }),
      ),
    submitButton("Enroll"),
  );
  return h("div.columns", h("section.card", form), outcome);
}

/** Insisting overrides every doubt at once, so a suspension gets a question of its own. */
function raiseSuspension({ answer }) {
  const [resembles] = answer.suspensions_overridden;
  if (resembles) throw new Problem({ cause: "suspended", resembles, inputs: answer.inputs });
}

/** The text and tone of the badge. */
function labelOf({ samples, inputs, faces_attached, quality }, consentEnd) {
  const added = inputs.flatMap((input) => input.samples).length;
  if (isPoor(quality)) return ["Take another photo", "warning"];
  if (added) return [added === samples ? "Enrolled" : "Pictures added", "good"];
  if (faces_attached) return [`${count(faces_attached, "face")} kept`, "good"];
  return consentEnd ? ["Consent saved", "good"] : ["Nothing new", "warning"];
}

function result(gallery, enrollment, namesVisits, consentEnd) {
  const { subject, samples, inputs, quality, also_matches, similar_names, suspended } = enrollment;
  const used = inputs.filter(({ status }) => status === "used");
  const gaveFace = ({ index }) => enrollment.faces_attached > 0 && index in enrollment.duplicate_of;
  const leftOut = inputs.filter((input) => input.status !== "used" && !gaveFace(input));
  const face = croppedFace((used[0] ?? inputs[0]).crop);
  const lookAlikes = also_matches.map((candidate) => candidate.subject);
  const overridden = overriddenSuspensions(gallery, enrollment);
  const mergeAdvice = may("enroll") && h("p", "If it is one person, open either and choose Merge.");
  return [
    verdict(
      { faces: face, label: labelOf(enrollment, consentEnd), title: subject },
      h("p", `The gallery has ${pictures(samples)} of them.`),
      consentEnd && h("p", `Their consent ends on ${date(consentEnd)}.`),
      isPoor(quality) && h("p", POOR_ADVICE),
      namesVisits && h("p", `${count(enrollment.visits_named, "earlier visit")} got their name.`),
    ),
    faceRow(used.slice(1)),
    suspended && notice("warning", "They are suspended, and so will not be named."),
    overridden && notice("warning", "A suspension was overridden.", overridden),
    enrollment.also_matches_failed &&
      notice("warning", "Whether this face is enrolled under another name could not be checked."),
    leftOut.length > 0 && leftOutList(leftOut),
    otherPeople(used, h("p", "They were not enrolled.")),
    lookAlikes.length > 0 &&
      notice(
        "warning",
        "This face may be enrolled under another name.",
        h("p", subjectLinks(gallery, lookAlikes), " looks the same, so Identify may name neither."),
        mergeAdvice,
      ),
    similarNamesNotice(gallery, similar_names, mergeAdvice),
    may("enroll") &&
      h("div", linkTo(subjectPlace(gallery, subject), "Open their page", { class: "button" })),
  ];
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
