// The day on which a person's consent ends, and with it their enrollment.

import { h } from "../core/dom.js";
import { field } from "../core/fields.js";

const inputDate = (time) => new Date(time).toLocaleDateString("sv"); // Swedish writes YYYY-MM-DD.

export function consentField(expiresAt) {
  const value = expiresAt && inputDate(expiresAt);
  const limits = { min: inputDate(Date.now()), max: "2999-12-30" };
  const input = h("input", { type: "date", name: "consent_day", value, ...limits });
  return field("Last day of their consent", input, "After it they are erased, with their visits.");
}

/** The API's `expires_at` for the values of a form that has that field. */
export function expiryOf({ consent_day }) {
  return consent_day ? new Date(`${consent_day}T23:59:59`).toISOString() : null;
}
