// The dialog that joins two subjects who are one person.

import { call } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { subjectPlace } from "../../core/navigation.js";
import { toast } from "../../core/toasts.js";
import { subjectChoice } from "../../parts/subject-choice.js";

/** `suggested` may name the subject to keep. `onMerged` is given the kept subject's description. */
export function askToMerge(gallery, merged, suggested, onMerged) {
  const { fields, explain } = subjectChoice(gallery, "Their other name, which stays", {
    value: suggested,
  });
  const send = ({ subject: into = "", force }) =>
    call("POST", [...subjectPlace(gallery, merged), "merge"], { json: { into, force } });

  function done(kept) {
    toast("good", `${merged} was merged into ${kept.subject}.`);
    onMerged(kept);
  }

  formDialog(
    { title: `Merge “${merged}”`, action: "Merge", send, explain, done },
    h("p", "Their pictures and visits move to their other name. This cannot be undone."),
    fields,
  );
}
