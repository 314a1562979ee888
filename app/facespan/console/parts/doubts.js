// Why the server may refuse to put a face under a name, and what a user must know to insist.

import { h } from "../core/dom.js";
import { may } from "../core/session.js";
import { subjectLinks } from "./subjects.js";

const otherPerson = (name) => ({
  message: `This does not look like ${name}.`,
  advice: "Check the name. If two people share it, add an initial to one.",
  claim: "I am sure that it is the same person",
});
const print = () => ({
  message: "This seems to be a printed photo, and not a live face.",
  advice: "Go on only if you know that the person was there.",
  claim: "I am sure that the person was there",
});
const DOUBTS = {
  different_people: otherPerson,
  other_person: otherPerson,
  not_live: print,
  visit_is_spoof: print,
  suspended: (name, { resembles }) => ({
    message: `This seems to be ${resembles ? `${resembles},` : "someone"} who is suspended.`,
    advice: `Going on gets round the suspension: this face will be named as ${name}.`,
    claim: "I am sure that this is someone else",
  }),
  already_enrolled: () => ({
    message: "This person seems to be enrolled under another name.",
    advice: "Use that name. With two, they would be recognised as neither.",
  }),
};

/**
 * Gives nothing for any other problem. `claim` is what the user affirms by sending `force`, and is
 * missing if their key may not.
 */
export function doubtOf(problem, name) {
  const doubt = DOUBTS[problem.cause]?.(name, problem);
  if (!doubt?.claim || may("enroll")) return doubt;
  const advice = "Nothing was saved. If it is right, ask someone whose key may manage people.";
  return { message: doubt.message, advice };
}

/** Insisting for any reason also overrides a suspension, so the user has to be told of that. */
export function overriddenSuspensions(gallery, enrollment) {
  const names = enrollment?.suspensions_overridden ?? [];
  if (!names.length) return false;
  const effect = ` It is now named as ${enrollment.subject} all the same.`;
  return h("p", "This face matches the suspended ", subjectLinks(gallery, names), ".", effect);
}
