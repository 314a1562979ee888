// One visit in the feed, with the buttons that name and erase it.

import { call } from "../../core/api.js";
import { confirmErasing } from "../../core/dialogs.js";
import { fill, h } from "../../core/dom.js";
import { badge, button } from "../../core/elements.js";
import { timeOfDay } from "../../core/format.js";
import { linkTo } from "../../core/navigation.js";
import { may } from "../../core/session.js";
import { strengthOf } from "../../parts/certainty.js";
import { placeholderFace } from "../../parts/faces.js";
import { askForName, mayName } from "./naming.js";
import { isPrint, ownerOf, visitFace, visitPath, visitProfile, visitSummary } from "./summary.js";

export class VisitCard {
  visit = null;
  #face = placeholderFace();
  #summary = h("div.words");
  #inView = badge("In view now", "accent");
  #actions = h("div.row.actions");
  #nameButton = button(null, () => askForName(this.info, this.visit, (visit) => this.show(visit)));
  element = h("li.visit", { tabindex: -1 }, this.#face, this.#summary, this.#actions);

  constructor(info, onErased) {
    Object.assign(this, { info, onErased });
    const erase = button("Erase", () => this.#askToErase(), "quiet");
    fill(this.#actions, this.#nameButton, may("enroll") && erase);
  }

  show(visit) {
    const [before, { gallery }] = [this.visit, this.info];
    if (before?.revision >= visit.revision) return;
    this.visit = visit;
    // A better face may have come, or the face may have expired.
    if (!before || before.ongoing || !visit.has_face) visitFace(gallery, visit, this.#face);
    this.element.classList.toggle("print", isPrint(visit));
    this.element.classList.toggle("suspended", visit.cause === "suspended");
    fill(
      this.#summary,
      visitSummary(gallery, visit, timeOfDay, basisOfName(visit), visit.ongoing && this.#inView),
      otherVisitsLink(gallery, visit),
    );
    this.#nameButton.hidden = !mayName(this.info, visit);
    fill(this.#nameButton, ownerOf(visit) === null ? "Name" : "Correct name");
  }

  /** A camera that has died cannot report that the visit has ended. */
  loseSight() {
    this.#inView.remove();
  }

  #askToErase() {
    const { gallery } = this.info;
    const consequence =
      "The visit goes, with its face and any pictures that the gallery learned from it. " +
      "Someone who was enrolled only from this visit is then no longer recognised.";
    const send = () => call("DELETE", visitPath(gallery, this.visit.id));
    const options = { title: "Erase this visit", consequence, send, done: this.onErased };
    confirmErasing(options, visitProfile(gallery, this.visit));
  }
}

function basisOfName(visit) {
  const { subject, named_by_user, candidates } = visit;
  if (named_by_user) {
    return badge(ownerOf(visit) === null ? "Name removed by staff" : "Named by staff");
  }
  const best = candidates.find((candidate) => candidate.subject === subject);
  return subject !== null && badge(...strengthOf(best?.false_match_chance));
}

function otherVisitsLink(gallery, { subject, resembles, visitor }) {
  const query = subject === null ? { visitor } : { subject };
  // Visits whose name was withheld are neither linked nor listed under that name.
  if (resembles !== null) return null;
  return h("small", linkTo(["galleries", gallery, "visits"], "All their visits", { query }));
}
