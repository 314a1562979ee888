// The settings of a gallery that can change.

import { call } from "../../core/api.js";
import { checkbox, field, numberInput } from "../../core/fields.js";
import { count, odds } from "../../core/format.js";
import { changeForm, outcomeArea, submitButton } from "../../core/forms.js";
import { refresh } from "../../core/navigation.js";
import { toast } from "../../core/toasts.js";
import { confirmErasing, losses } from "../../parts/erasing.js";
import { keepFacesField, rateField, retentionField } from "../../parts/settings-fields.js";

export function settingsForm(info) {
  const outcome = outcomeArea();
  // Without the header, saving would create a gallery again that someone has erased.
  const save = (json, call) =>
    call("PUT", ["galleries", info.gallery], { json, headers: { "if-match": "*" } });

  function onSaved() {
    toast("good", "The settings were saved.");
    refresh();
  }

  /** A change that erases something waits for a confirmation. */
  async function send(values) {
    const changes = changesTo(info, values);
    const consequence = erasingRules(info, changes).join(" ");
    if (!consequence) return save(changes, call);
    const title = "Erase data with these settings";
    confirmErasing({
      title,
      consequence,
      action: "Save and erase",
      send: (_, call) => save(changes, call),
      effects: (tried) => losses(tried, info.archive),
      done: onSaved,
    });
  }

  const visitDays = numberInput("visit_retention_days", {
    value: info.visit_retention_days,
    required: true,
  });
  const faceDays = numberInput("visit_face_retention_days", {
    value: info.visit_face_retention_days,
    placeholder: "With the visit",
  });
  const faceHint = "Strangers' visits go with them. The record of who else came stays.";
  const livenessHint =
    "Identify then names a face only if it is clearly live, which many photos are not. " +
    "Enroll refuses printed photos.";
  return changeForm(
    {
      send,
      show: onSaved,
      outcome,
      task: () => "Saving the settings",
      busy: "Saving…",
    },
    rateField(standardRate(info), info.false_match_rate),
    retentionField(info.retention_days, info.archive),
    !info.archive && [
      field("Erase visits after (days)", visitDays, "Counted from when they were stored."),
      field("Erase the faces of visits after (days)", faceDays, faceHint),
    ],
    info.space !== "vectors" && [
      keepFacesField(info.keep_faces),
      !info.archive &&
        checkbox("liveness", "Name only live faces", {
          hint: livenessHint,
          checked: info.liveness,
        }),
    ],
    outcome,
    submitButton("Save"),
  );
}

function standardRate({ false_match_rate, effective_false_match_rate }) {
  return false_match_rate ? "Standard" : `Standard (${odds(effective_false_match_rate)})`;
}

/** Only what the user changed, so that an old page does not undo someone else's change. */
function changesTo(info, values) {
  const number = (name) => (name in values ? Number(values[name]) : null);
  const wanted = {
    false_match_rate: number("false_match_rate"),
    retention_days: number("retention_days"),
    keep_faces: "keep_faces" in values,
    ...(!info.archive && {
      visit_retention_days: number("visit_retention_days"),
      visit_face_retention_days: number("visit_face_retention_days"),
      liveness: "liveness" in values,
    }),
  };
  return Object.fromEntries(Object.entries(wanted).filter(([name, value]) => value !== info[name]));
}

function erasingRules(info, changes) {
  const days = (name) => count(changes[name], "day");
  const expiring = info.archive ? "Everything indexed" : "Everyone last enrolled";
  return [
    changes.retention_days && `${expiring} over ${days("retention_days")} ago is erased.`,
    changes.visit_retention_days &&
      `Visits that were stored over ${days("visit_retention_days")} ago are erased.`,
    changes.visit_face_retention_days &&
      `After ${days("visit_face_retention_days")}, visits lose their faces and strangers' visits ` +
        "are erased.",
    changes.keep_faces === false &&
      "All kept faces are erased, although people are still recognised. The gallery can " +
        "then move to another model only if each picture is enrolled again, and one " +
        "learned from a visit only while that visit has its face.",
  ].filter(Boolean);
}
