// What naming a visit changes, and what it leaves for the user to put right.

import { read } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { fill, h } from "../../core/dom.js";
import { count, listed } from "../../core/format.js";
import { failure } from "../../core/problems.js";
import { toast } from "../../core/toasts.js";
import { overriddenSuspensions } from "../../parts/doubts.js";
import { subjectLinks } from "../../parts/subjects.js";
import { ownerOf, visitPath, visitProfile } from "./summary.js";

/** `naming` is the server's answer, to a dry run or to the real call. */
export function namingEffects(gallery, naming) {
  const { visit, visits_changed, samples_withdrawn, emptied, enrollment } = naming;
  const learned = enrollment?.inputs.flatMap(({ samples }) => samples).length;
  const picturesAre = (number) => count(number, "picture is", "pictures are");
  const owner = ownerOf(visit);
  return [
    h("strong", owner === null ? "The name is removed." : `This visit is listed as ${owner}.`),
    h(
      "p",
      `${count(visits_changed, "visit changes", "visits change")}.`,
      samples_withdrawn > 0 && ` ${picturesAre(samples_withdrawn)} withdrawn.`,
      learned > 0 && ` ${picturesAre(learned)} learned.`,
    ),
    emptied.length > 0 &&
      h(
        "p",
        "No picture is left of ",
        subjectLinks(gallery, emptied),
        ", so no face is named or barred as theirs.",
      ),
    overriddenSuspensions(gallery, enrollment),
  ];
}

export function reportNaming(gallery, naming) {
  const { still_recognised_as, taught_by, enrollment } = naming;
  const tone = enrollment?.suspensions_overridden.length ? "warning" : "good";
  toast(tone, "Saved.", namingEffects(gallery, naming));
  if (taught_by.length) offerToWithdraw(gallery, naming);
  else if (still_recognised_as.length) {
    const advice = "Move or erase their pictures of it. If both names are one person, merge them.";
    const names = subjectLinks(gallery, still_recognised_as);
    toast("warning", "This face is still enrolled.", h("p", "It matches ", names, ". ", advice));
  }
}

function offerToWithdraw(gallery, { visit, still_recognised_as, taught_by }) {
  const subject = ownerOf(visit);
  const send = (_, call) =>
    call("PATCH", visitPath(gallery, visit.id), {
      json: { subject, withdraw: true, revision: visit.revision },
    });
  const others = taught_by.length === 1 ? "this other visit" : "these other visits";
  const effect = subject === null ? "removes the name from" : `gives the name ${subject} to`;
  formDialog(
    {
      title: ["This face is still recognised as ", ...listed(still_recognised_as)].join(""),
      action: "Withdraw",
      cancel: "Leave it",
      send,
      effects: ({ answer }) => namingEffects(gallery, answer),
      done: (naming) => reportNaming(gallery, naming),
    },
    h("p", `The gallery learned it from ${others}.`),
    taught_by.map((id) => teacher(gallery, id)),
    h("p", `Withdrawing erases the pictures that were learned, and ${effect} ${others} too.`),
  );
}

function teacher(gallery, id) {
  const shown = h("div");
  read(visitPath(gallery, id))
    .then((visit) => visitProfile(gallery, visit), failure)
    .then((content) => fill(shown, content));
  return shown;
}
