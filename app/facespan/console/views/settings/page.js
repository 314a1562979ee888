// The Settings tab.

import { call } from "../../core/api.js";
import { confirmErasing } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { button, card, facts, folded } from "../../core/elements.js";
import { checkbox, field, numberInput } from "../../core/fields.js";
import { count, odds, people } from "../../core/format.js";
import { changeForm, outcomeArea, submitButton } from "../../core/forms.js";
import { redirect, refresh } from "../../core/navigation.js";
import { session } from "../../core/session.js";
import { toast } from "../../core/toasts.js";
import {
  CROPS,
  keepFacesField,
  LIGHTING,
  rateField,
  retentionField,
  SPACES,
} from "../../parts/settings-fields.js";
import { modelCard } from "./rebuild.js";

export async function settingsView(info) {
  const model = info.space === "embedding" && (await modelCard(info.gallery));
  return h(
    "div.columns",
    card("Settings", settingsForm(info)),
    h("div.stack", model, fixedCard(info), eraseCard(info)),
  );
}

function settingsForm(info) {
  const outcome = outcomeArea();
  const save = (changes) => call("PUT", ["galleries", info.gallery], { json: changes });

  function onSaved() {
    toast("good", "The settings were saved.");
    refresh();
  }

  /** A change that erases something waits for a confirmation. */
  async function send(values) {
    const changes = changesTo(info, values);
    const consequence = losses(info, changes).join(" ");
    if (!consequence) return save(changes);
    const title = "Erase data with these settings";
    confirmErasing({
      title,
      consequence,
      action: "Save and erase",
      send: () => save(changes),
      done: onSaved,
    });
  }

  const visitDays = numberInput("visit_retention_days", {
    value: info.visit_retention_days,
    required: true,
  });
  const livenessHint =
    "Printed photos are then refused in Identify too. For galleries that only cameras use.";
  return changeForm(
    {
      send,
      show: (saved) => saved && onSaved(),
      outcome,
      task: () => "Saving the settings",
      busy: "Saving…",
    },
    rateField(standardRate(info), info.false_match_rate),
    retentionField(info.retention_days),
    field("Erase visits after (days)", visitDays),
    info.space !== "vectors" && [
      keepFacesField(info.keep_faces),
      checkbox("liveness", "Name only live faces", { hint: livenessHint, checked: info.liveness }),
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
    visit_retention_days: number("visit_retention_days"),
    keep_faces: "keep_faces" in values,
    liveness: "liveness" in values,
  };
  return Object.fromEntries(Object.entries(wanted).filter(([name, value]) => value !== info[name]));
}

function losses(info, changes) {
  const isShorter = (name) => changes[name] && changes[name] < (info[name] ?? Infinity);
  const days = (name) => count(changes[name], "day");
  return [
    isShorter("retention_days") &&
      `Everyone last enrolled over ${days("retention_days")} ago is erased.`,
    isShorter("visit_retention_days") &&
      `Visits from over ${days("visit_retention_days")} ago are erased.`,
    changes.keep_faces === false &&
      "All kept faces are erased, although people are still recognised.",
  ].filter(Boolean);
}

function fixedCard(info) {
  return card(
    "Fixed when it was created",
    facts({
      Method: SPACES[info.space].label,
      Pictures: info.space !== "vectors" && CROPS[info.crop],
      Mapper: info.mapper,
      Lighting: LIGHTING[info.preprocess],
      Mirrors: info.mirror !== null && (info.mirror ? "Added" : "None"),
    }),
    folded(
      "Technical details",
      facts({
        Rank: info.rank,
        Dimension: info.dimension,
        Fingerprint: h("code", info.fingerprint),
      }),
    ),
  );
}

function eraseCard({ gallery, subjects }) {
  const consequence = `This erases the gallery, with ${people(subjects)} and all visits.`;
  const ask = () =>
    confirmErasing({
      title: `Erase “${gallery}”`,
      consequence,
      send: () => call("DELETE", ["galleries", gallery]),
      done: () => {
        session.results.clear();
        redirect(["galleries"]);
      },
    });
  return card("Erase", h("p.muted", consequence), h("div", button("Erase gallery", ask, "danger")));
}
