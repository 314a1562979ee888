// Keeps a view up to date until the user leaves it, and carries on after a lost connection.

import { parseJson, request } from "./api.js";
import { fill } from "./dom.js";
import { viewSignal } from "./navigation.js";
import { failure, isTemporary } from "./problems.js";

const PAUSE_MS = 1000;
const SILENCE_MS = 45_000; // The server writes to an event stream every 15 seconds.

/**
 * Run `step` once a second for as long as it returns true. A failure is shown in the element
 * `status` until the next success, and ends the loop only if trying again cannot help.
 */
export async function repeat(step, status, signal = viewSignal()) {
  for (let goesOn = true; goesOn && !signal.aborted;) {
    try {
      goesOn = await step();
      fill(status);
    } catch (error) {
      if (signal.aborted) return;
      goesOn = isTemporary(error);
      if (!goesOn || !status.firstChild) fill(status, failure(error, goesOn && "Trying again…"));
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}

/**
 * Open a stream of server-sent events, to be iterated over as `{ type, data }`. Each has one line
 * of JSON.
 * The browser's EventSource cannot send a key in a header.
 */
export async function openEvents(path, options) {
  const response = await request("GET", path, options);
  return closing(response.body.pipeThrough(new TextDecoderStream()).getReader());
}

/** A key may hold only so many streams, so one that is no longer read has to be closed. */
async function* closing(reader) {
  try {
    yield* eventsIn(reader);
  } finally {
    reader.cancel().catch(() => {}); // It fails if the connection is lost already.
  }
}

async function* eventsIn(reader) {
  let unfinished = "";
  for (;;) {
    const timer = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    clearTimeout(timer);
    if (done) return;
    const blocks = (unfinished + value).split("\n\n");
    unfinished = blocks.pop();
    for (const block of blocks) {
      const lines = block.split("\n");
      const field = (name) => lines.find((each) => each.startsWith(name))?.slice(name.length);
      if (field("data: ")) yield { type: field("event: "), data: parseJson(field("data: ")) };
    }
  }
}
