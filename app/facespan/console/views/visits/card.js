// One visit: its face, who it was, and when and where.

import { call, read } from "../../core/api.js";
import { confirmErasing } from "../../core/dialogs.js";
import { fill, h } from "../../core/dom.js";
import { badge, button, moment } from "../../core/elements.js";
import { dateAndTime, timeOfDay } from "../../core/format.js";
import { linkTo } from "../../core/navigation.js";
import { may } from "../../core/session.js";
import { strengthOf } from "../../parts/certainty.js";
import { loadFace, placeholderFace } from "../../parts/faces.js";
import { subjectLink } from "../../parts/subjects.js";
import { askForName } from "./naming.js";

export class VisitCard {
  visit = null;
  #face = placeholderFace();
  #summary = h("div.words");
  #actions = h("div.row.actions");
  #nameButton = button(null, () => this.#askForName());
  element = h("li.visit", { tabindex: -1 }, this.#face, this.#summary, this.#actions);

  constructor(info, onErased) {
    Object.assign(this, { info, onErased });
    const erase = button("Erase", () => this.#askToErase(), "quiet");
    fill(this.#actions, this.#nameButton, may("enroll") && erase);
  }

  get path() {
    return ["galleries", this.info.gallery, "visits", this.visit.id];
  }

  show(visit) {
    const before = this.visit;
    if (before?.revision >= visit.revision) return;
    this.visit = visit;
    if (!before || before.ongoing) this.#loadInto(this.#face); // A better face may have come.
    this.element.classList.toggle("print", visit.liveness.verdict === "spoof");
    fill(this.#summary, summary(this.info, visit));
    this.#nameButton.hidden = !may(visit.subject === null ? "add" : "enroll");
    fill(this.#nameButton, visit.subject === null ? "Name" : "Correct name");
  }

  #askForName() {
    askForName(this.info.gallery, this.visit, this.#portrait(), (visit) => this.show(visit));
  }

  #askToErase() {
    const { camera, started_at } = this.visit;
    const consequence = `The visit to ${camera} on ${dateAndTime(started_at)} goes, with its face.`;
    const send = () => call("DELETE", this.path);
    const options = { title: "Erase this visit", consequence, send, done: this.onErased };
    confirmErasing(options, this.#portrait());
  }

  #portrait() {
    return h("div.portrait", this.#loadInto(placeholderFace()));
  }

  #loadInto(face) {
    return this.visit.has_face ? loadFace(face, () => read([...this.path, "face"])) : face;
  }
}

function summary(info, visit) {
  const { gallery } = info;
  const { subject, visitor, camera, started_at, liveness } = visit;
  const nobody = liveness.verdict === "spoof" ? "Printed photo" : "Unknown visitor";
  const query = subject === null ? { visitor } : { subject };
  return [
    h("h3", subject === null ? nobody : subjectLink(gallery, subject)),
    h("p.muted", moment(started_at, timeOfDay), " · ", camera),
    liveness.verdict === "spoof" && pictured(info, visit),
    h("div.row", badges(visit)),
    h("small", linkTo(["galleries", gallery, "visits"], "All their visits", { query })),
  ];
}

/** Whose picture a print seems to show. */
function pictured({ effective_false_match_rate: rate }, { candidates: [nearest] }) {
  const isAlike = (nearest?.false_match_chance ?? 1) <= rate;
  return isAlike && h("p.muted", `Seems to show ${nearest.subject}`);
}

function badges({ subject, named_by_user, liveness, candidates, ongoing }) {
  const isRecognised = subject !== null && !named_by_user;
  const best = candidates.find((candidate) => candidate.subject === subject);
  return [
    liveness.verdict === "spoof" && badge("Not a live face", "bad"),
    liveness.verdict === "unsure" && badge("May be a photo", "warning"),
    isRecognised && badge(...strengthOf(best?.false_match_chance)),
    named_by_user && badge(subject === null ? "Name removed by staff" : "Named by staff"),
    ongoing && badge("In view now", "accent"),
  ];
}
