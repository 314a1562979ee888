// Whether failed logins keep a person from logging in, and the button that lifts that.

import { read } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { button, notice } from "../../core/elements.js";
import { count, timeOfDay } from "../../core/format.js";
import { subjectPlace } from "../../core/navigation.js";

export function readLock(gallery, subject) {
  return read([...subjectPlace(gallery, subject), "lock"]);
}

export function lockNotice(gallery, { subject, etag }, { failures, locked, wait_until }) {
  if (!locked && !wait_until) return null;
  const ask = () =>
    formDialog(
      {
        title: `Unlock “${subject}”`,
        action: "Unlock",
        etag,
        send: (_, call) => call("DELETE", [...subjectPlace(gallery, subject), "lock"]),
      },
      h(
        "p",
        "Do this only if the failed tries were their own. Someone else may be trying to log in as them.",
      ),
    );
  return notice(
    "warning",
    locked
      ? "Their login is locked."
      : `Their next login has to wait until ${timeOfDay(wait_until)}.`,
    h("p", `${count(failures, "try", "tries")} in a row failed.`),
    button("Unlock", ask),
  );
}
