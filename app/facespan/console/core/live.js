// The one way for a page to show what the server knows: it asks again, and keeps no copy to edit.

import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { viewSignal } from "./navigation.js";
import { failure, isTemporary } from "./problems.js";

export const PAUSE_MS = 3000;
const EVENT_PAUSE_MS = 500; // A busy camera's events are taken together.
const REST_PER_LOAD = 20; // So that one open page takes at most a twentieth of the server's time.
const CONTROLS = "a, button:enabled";

const reloads = new EventTarget();

/** Have every live part of the page ask the server now. */
export function reload() {
  reloads.dispatchEvent(new Event("reload"));
}

/**
 * An element that shows `draw(await load(), keep)` until the user leaves the view. It loads again
 * after each pause, or with `pauseMs: null` only on `reload`, and is drawn again if that differs.
 * The signal `until` may end it sooner.
 *
 * `keep(value, make)` gives `make(value)`, or the same element as last time if the value is the
 * same. That spares its face from being fetched again, and a field from losing what was typed.
 */
export async function live(load, draw, { pauseMs = PAUSE_MS, until } = {}) {
  const signal = AbortSignal.any([viewSignal(), until].filter(Boolean));
  const [status, content] = [h("div"), h("div.stack", { tabindex: -1 })];
  const redraw = redrawer(content, draw, signal);
  let wake;
  reloads.addEventListener("reload", () => wake(), { signal });
  signal.addEventListener("abort", () => wake());

  async function update() {
    const woken = new Promise((resolve) => (wake = resolve));
    const started = performance.now();
    const goesOn = await load().then(show, showFailure);
    const rest = Math.max(pauseMs, REST_PER_LOAD * (performance.now() - started));
    const timer = goesOn && pauseMs && setTimeout(whenVisible, rest, wake);
    woken.then(() => {
      clearTimeout(timer);
      if (!signal.aborted) update();
    });
  }

  function show(data) {
    if (signal.aborted) return false;
    fill(status);
    content.classList.remove("stale");
    redraw(data);
    return true;
  }

  function showFailure(error) {
    const goesOn = isTemporary(error) && pauseMs !== null;
    // Screen readers announce each new notice, so one that still holds is left in place.
    if (!(goesOn && content.matches(".stale")))
      fill(status, failure(error, goesOn && "Trying again…"));
    content.classList.toggle("stale", goesOn);
    if (!goesOn) redraw(undefined);
    return goesOn;
  }

  await update();
  return h("div.stack", status, content);
}

/**
 * Reload whenever a stream of server-sent events has news. The browser's EventSource cannot send a
 * key in a header.
 */
export async function reloadOnEvents(path) {
  const signal = viewSignal();
  while (!signal.aborted) {
    try {
      const reader = (await request("GET", path, { signal })).body.getReader();
      while (!(await reader.read()).done) {
        reload();
        await sleep(EVENT_PAUSE_MS);
      }
    } catch {
      // The page's own loading reports a lost connection.
    }
    await sleep(PAUSE_MS);
  }
}

function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

function whenVisible(act) {
  if (document.hidden) document.addEventListener("visibilitychange", act, { once: true });
  else act();
}

function redrawer(content, draw, signal) {
  const withFocusKept = focusKeeper(content, signal);
  let drawn;
  let kept = new Map();
  return (data) => {
    const state = JSON.stringify([data, new Date().toDateString()]); // A page may say "Today".
    const before = kept;
    const keep = (value, make) => {
      const key = JSON.stringify(value);
      return kept.set(key, before.get(key) ?? make(value)).get(key);
    };
    withFocusKept(() => {
      if (state === drawn) return;
      [drawn, kept] = [state, new Map()];
      fill(content, data !== undefined && draw(data, keep));
    });
  };
}

/** When the control that had the focus is gone, the one that is now in its place gets it. */
function focusKeeper(content, signal) {
  let focused, place;
  const note = ({ target }) => {
    if (!target.closest("dialog")) focused = content.contains(target) && target;
  };
  addEventListener("focusin", note, { signal });
  const controls = () => [...content.querySelectorAll(CONTROLS)];
  return (change) => {
    if (focused?.isConnected) place = controls().indexOf(focused);
    change();
    if (!focused || document.activeElement !== document.body) return;
    const next = focused.isConnected ? focused : (controls()[place] ?? controls().at(-1));
    (next ?? content).focus({ preventScroll: true });
  };
}
