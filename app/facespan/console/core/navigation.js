// The address after "#" holds a place, such as ["galleries", "staff", "subjects"], and a query.
// A view keeps its search and filters in the query, so that Back and reloading restore them.

import { h } from "./dom.js";

let view = new AbortController();

export function href(place, query = {}) {
  const search = new URLSearchParams(withoutBlanks(query)).toString();
  return `#/${place.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

export function currentPlace() {
  const [path] = location.hash.slice(2).split("?");
  return path.split("/").filter(Boolean).map(decodeURIComponent);
}

export function currentQuery() {
  return Object.fromEntries(new URLSearchParams(location.hash.split("?")[1]));
}

/** Change the query without drawing the view again or adding to the history. */
export function setQuery(query) {
  history.replaceState(null, "", href(currentPlace(), query));
}

export function withoutBlanks(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => (value ?? "") !== ""));
}

export function linkTo(place, content, { query, ...attributes } = {}) {
  return h("a", { href: href(place, query), ...attributes }, content);
}

export function subjectPlace(gallery, subject) {
  return ["galleries", gallery, "subjects", subject];
}

export function go(place) {
  location.hash = href(place);
}

/** Like `go`, from a page that no longer exists, so that Back does not return to it. */
export function redirect(place) {
  history.replaceState(null, "", href(place));
  refresh();
}

export function refresh() {
  dispatchEvent(new Event("hashchange"));
}

/** A signal that is aborted when the view on screen gives way to another. */
export function viewSignal() {
  return view.signal;
}

export function onLeave(cleanUp) {
  view.signal.addEventListener("abort", cleanUp);
}

export function leaveView() {
  view.abort();
  view = new AbortController();
}
