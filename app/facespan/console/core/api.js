// Calls to the server, and the key that they carry. The key lasts as long as the tab.

import { refresh } from "./navigation.js";

const KEY = "facespan.key";

/** Why the server last turned a key away, for the sign-in page. */
export let refusal = null;

export function hasKey() {
  return sessionStorage.getItem(KEY) !== null;
}

export function signIn(key) {
  refusal = null;
  sessionStorage.setItem(KEY, key);
}

export function signOut() {
  sessionStorage.removeItem(KEY);
}

/** A failure with the members of a problem+json answer: `title`, `detail`, `code` and more. */
export class Problem extends Error {
  constructor(members) {
    super(members.detail);
    Object.assign(this, members);
  }
}

/**
 * call("POST", ["galleries", name, "identify"], { query, json, files })
 *
 * `files` maps each form field to its files. The answer is parsed JSON, or else a Blob.
 */
export async function call(method, path, { query = {}, json, files } = {}) {
  const headers = { authorization: `Bearer ${sessionStorage.getItem(KEY)}` };
  if (json) headers["content-type"] = "application/json";
  const body = files ? formOf(files) : JSON.stringify(json);
  const sent = fetch(urlOf(path, query), { method, headers, body });
  const response = await sent.catch(() => unreachable(files));
  const isJson = response.headers.get("content-type")?.includes("json") && response.status !== 204;
  const answer = isJson ? parseJson(await response.text()) : await response.blob();
  if (response.ok) return answer;
  const problem = new Problem(isJson ? answer : fromProxy(response));
  if (problem.code === "unauthorized") {
    refusal = problem;
    signOut();
    refresh();
  }
  throw problem;
}

/** JSON.parse, but a 64-bit id in someone's metadata keeps its digits through an edit. */
export function parseJson(text) {
  const isRounded = (value) => Number.isInteger(value) && !Number.isSafeInteger(value);
  return JSON.parse(text, (_, value, context) =>
    isRounded(value) ? JSON.rawJSON(context.source) : value,
  );
}

function urlOf(path, query) {
  // The browser would resolve such a segment, and call some other route.
  if (path.some((segment) => /^\.{0,2}$/.test(segment))) {
    const detail = "A name cannot be empty, '.' or '..'.";
    throw new Problem({ title: "The name is not valid.", detail });
  }
  const url = new URL(`v1/${path.map(encodeURIComponent).join("/")}`, location.href);
  url.search = new URLSearchParams(query);
  return url;
}

function formOf(files) {
  const form = new FormData();
  for (const [field, set] of Object.entries(files)) {
    for (const file of set) form.append(field, file);
  }
  return form;
}

function unreachable(files) {
  const andFiles = files ? " and that the files still exist" : ""; // To a page, both look alike.
  throw new Problem({
    title: "The server did not answer.",
    detail: `Check that it is running${andFiles}, then try again.`,
  });
}

function fromProxy({ status, statusText }) {
  return {
    title: `The answer was ${status} ${statusText}`,
    detail: "It came from a proxy in front of Facespan. That proxy's log has the cause.",
  };
}
