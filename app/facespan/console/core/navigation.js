// A place is a list of segments, such as ["galleries", "staff", "enroll"], kept in the hash.

import { h } from "./dom.js";

let visit = new AbortController();

export function href(place) {
  return `#/${place.map(encodeURIComponent).join("/")}`;
}

export function linkTo(place, text, attributes = {}) {
  return h("a", { href: href(place), ...attributes }, text);
}

export function subjectPlace(gallery, subject) {
  return ["galleries", gallery, "subjects", subject];
}

export function go(place) {
  location.hash = href(place);
}

/** Like `go`, from a page that is gone, so that Back does not return to it. */
export function moveTo(place) {
  history.replaceState(null, "", href(place));
  refresh();
}

export function refresh() {
  dispatchEvent(new Event("hashchange"));
}

/** Run `cleanUp` when the view that is showing gives way to another. */
export function onLeave(cleanUp) {
  visit.signal.addEventListener("abort", cleanUp);
}

/** End the present view. The signal returned is aborted when the next one ends in its turn. */
export function leave() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}
