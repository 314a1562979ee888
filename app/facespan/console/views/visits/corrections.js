// What naming a visit has changed, and what it has left for the user to put right.

import { call, read } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { fill, h } from "../../core/dom.js";
import { count, listed } from "../../core/format.js";
import { failure } from "../../core/problems.js";
import { toast } from "../../core/toasts.js";
import { overriddenSuspensions } from "../../parts/doubts.js";
import { subjectLinks } from "../../parts/subjects.js";
import { ownerOf, visitPath, visitProfile } from "./summary.js";

/** `naming` is the server's answer. */
export function reportNaming(gallery, naming) {
  const { visit, visits_changed, samples_withdrawn, still_recognised_as, taught_by } = naming;
  const owner = ownerOf(visit);
  const withdrawn = samples_withdrawn > 0 && ` ${count(samples_withdrawn, "picture")} withdrawn.`;
  const overridden = overriddenSuspensions(gallery, naming.enrollment);
  const emptied =
    naming.emptied.length > 0 &&
    h(
      "p",
      "No picture is left of ",
      subjectLinks(gallery, naming.emptied),
      ", so no face is named or barred as theirs.",
    );
  toast(
    overridden ? "warning" : "good",
    owner === null ? "The name was removed." : `This visit is now listed as ${owner}.`,
    h("p", `${count(visits_changed, "visit")} changed.`, withdrawn),
    emptied,
    overridden,
  );
  if (taught_by.length) offerToWithdraw(gallery, naming);
  else if (still_recognised_as.length) {
    const advice = "Move or erase their pictures of it. If both names are one person, merge them.";
    const names = subjectLinks(gallery, still_recognised_as);
    toast("warning", "This face is still enrolled.", h("p", "It matches ", names, ". ", advice));
  }
}

function offerToWithdraw(gallery, { visit, still_recognised_as, taught_by }) {
  const subject = ownerOf(visit);
  const send = () =>
    call("PATCH", visitPath(gallery, visit.id), { json: { subject, withdraw: true } });
  const others = taught_by.length === 1 ? "this other visit" : "these other visits";
  const effect = subject === null ? "removes the name from" : `gives the name ${subject} to`;
  formDialog(
    {
      title: ["This face is still recognised as ", ...listed(still_recognised_as)].join(""),
      action: "Withdraw",
      cancel: "Leave it",
      send,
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
