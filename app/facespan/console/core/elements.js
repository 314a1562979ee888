// The small pieces that pages are made of. A `tone` is "good", "warning", "bad" or nothing.

import { h, isPresent } from "./dom.js";
import { dateAndTime } from "./format.js";

export function heading(title, summary, ...actions) {
  return h("header.heading", h("div", h("h1", title), h("p.muted", summary)), actions);
}

export function card(title, ...content) {
  return h("section.card.stack", h("h2", title), content);
}

/** A button that does not submit its form. `kind` is a list of classes, such as "quiet danger". */
export function button(label, onclick, kind, attributes) {
  return h("button", { type: "button", class: kind, onclick, ...attributes }, label);
}

export function badge(text, tone) {
  return h("span.badge", { class: tone }, text);
}

export function notice(tone, title, ...content) {
  return h("div.notice", { class: tone }, h("strong", title), content);
}

/** A notice that screen readers announce at once. */
export function alertNotice(tone, title, ...content) {
  return Object.assign(notice(tone, title, content), { role: "alert" });
}

export function loading(text = "Loading…") {
  return h("p.loading", { role: "status" }, text);
}

export function empty(title, ...lines) {
  const paragraphs = lines.filter(isPresent).map((line) => h("p", line));
  return h("div.empty", h("h2", title), paragraphs);
}

/** Content that stays folded away until it is asked for. */
export function folded(label, ...content) {
  return h("details", h("summary", label), h("div.stack", content));
}

export function table(headings, rows) {
  const heading = (text) => h("th", { scope: "col" }, text);
  const cell = (content) => h("td", content);
  const head = h("thead", h("tr", headings.map(heading)));
  const body = rows.map((cells) => h("tr", cells.map(cell)));
  return h("div.scroller", h("table", head, h("tbody", body)));
}

/** Labelled values, without those that are missing. */
export function facts(values) {
  const known = Object.entries(values).filter(([, value]) => isPresent(value));
  const entries = known.map(([label, value]) => h("div", h("dt", label), h("dd", value)));
  return entries.length > 0 && h("dl.facts", entries);
}

export function moment(iso, format = dateAndTime) {
  return h("time", { datetime: iso }, format(iso));
}

/** Text in which backticks mark commands. */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", part) : part));
}
