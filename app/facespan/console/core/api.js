// Calls to the server. A path is a list of segments after /v1/.

import { viewSignal, withoutBlanks } from "./navigation.js";
import { Problem } from "./problems.js";
import { currentKey, signOut } from "./session.js";

const READ_TIMEOUT_MS = 45_000; // A connection that has silently died must not freeze a page.

/**
 * call("POST", ["galleries", name, "identify"], { query, json, files, headers })
 *
 * `files` maps each form field to its files. The answer is parsed JSON, or else a Blob. One with
 * no content is `{ receipt }`, which is null unless something was erased.
 */
export async function call(method, path, options) {
  return contentOf(await request(method, path, options));
}

/** A GET, which is cancelled when the user leaves the view that made it. */
export function read(path, query) {
  const signal = AbortSignal.any([viewSignal(), AbortSignal.timeout(READ_TIMEOUT_MS)]);
  return call("GET", path, { query, signal });
}

/** Like `call`, but the server undoes it. Gives its `answer`, and the `changes` in numbers. */
export function dryRun(method, path, options) {
  return call(method, path, { ...options, query: { ...options?.query, dry_run: true } });
}

/** Makes a `call` or `dryRun` fail if the subject in its path no longer has this ETag. */
export function ifUnchanged(etag, call) {
  if (!etag) return call;
  return (method, path, options) =>
    call(method, path, { ...options, headers: { "if-match": etag } });
}

/** Like `call`, but gives the Response with its body still unread. */
export async function request(method, path, { query = {}, json, files, headers, signal } = {}) {
  const sent = fetch(urlOf(path, query), {
    method,
    signal,
    body: files ? formOf(files) : JSON.stringify(json),
    headers: {
      authorization: `Bearer ${currentKey()}`,
      ...(json && { "content-type": "application/json" }),
      ...headers,
    },
  });
  const response = await sent.catch(() => {
    throw unreachable(files);
  });
  if (response.ok) return response;
  const problem = isJson(response) ? new Problem(await response.json()) : fromProxy(response);
  if (problem.code === "internal_error")
    problem.advice = `The id is ${response.headers.get("x-request-id")}.`;
  if (problem.code === "unauthorized") signOut({ rejected: true });
  throw problem;
}

/** JSON.parse, but a 64-bit id in someone's metadata keeps its digits through an edit. */
export function parseJson(text) {
  const isRounded = (value) => Number.isInteger(value) && !Number.isSafeInteger(value);
  return JSON.parse(text, (_, value, context) =>
    isRounded(value) ? JSON.rawJSON(context.source) : value,
  );
}

function isJson(response) {
  return response.status !== 204 && response.headers.get("content-type")?.includes("json");
}

async function contentOf(response) {
  if (response.status === 204) return { receipt: response.headers.get("erasure-receipt") };
  return isJson(response) ? parseJson(await response.text()) : response.blob();
}

function urlOf(path, query) {
  // The browser would resolve such a segment, and so call some other route.
  if (path.some((segment) => /^\.{0,2}$/.test(segment))) {
    throw new Problem({ message: "A name cannot be empty, '.' or '..'." });
  }
  const url = new URL(`v1/${path.map(encodeURIComponent).join("/")}`, location.href);
  for (const [name, values] of Object.entries(withoutBlanks(query))) {
    for (const value of [values].flat()) url.searchParams.append(name, value);
  }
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
  // fetch fails in the same way for a lost connection and for a file that has been deleted.
  const andFiles = files ? " and that the files still exist" : "";
  return new Problem({
    message: "The server did not answer.",
    advice: `Check that it is running${andFiles}, then try again.`,
  });
}

function fromProxy({ status }) {
  return new Problem({
    status,
    message: `A proxy in front of Facespan answered with the error ${status}.`,
    advice: "That proxy's log has the cause.",
  });
}
