// The browser's two calls. Each gives `{step, hint}`, and is repeated if it gets no answer.

import { Interruption } from "./interruption.js";

const FRAME_MS = 100; // At most ten frames a second.
const ANSWER_MS = 10_000;
const RETRY_MS = 300;
const MAX_OUTAGE_MS = 15_000;
const WORTH_REPEATING = (status) => status >= 500 || [408, 409, 429].includes(status);
const TOKEN = /^[\w-]+$/; // fetch would refuse some other characters as it does a lost connection.

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Session {
  #token;
  #signal;
  #onOutage;

  constructor(token, signal, onOutage) {
    this.#token = token;
    this.#signal = signal;
    this.#onOutage = onOutage;
  }

  read() {
    return this.#call("session", async () => ({}));
  }

  /** A repeated call takes a new frame, because the server may have seen the one before. */
  async send(takeFrame) {
    const paced = pause(FRAME_MS);
    const answer = await this.#call("session/frames", async () => {
      const body = new FormData();
      body.append("files", await takeFrame(), "frame.jpg");
      return { method: "POST", body };
    });
    await paced;
    this.#signal.throwIfAborted();
    return answer;
  }

  async #call(path, prepare) {
    if (!TOKEN.test(this.#token)) throw new Interruption("invalid");
    const deadline = performance.now() + MAX_OUTAGE_MS;
    do {
      const options = await prepare();
      this.#signal.throwIfAborted();
      const { status, content } = await this.#fetch(path, options).catch(() => ({ status: 503 }));
      this.#signal.throwIfAborted();
      if (status === 200) return content;
      if (status === 401) {
        throw new Interruption(content.cause === "session_expired" ? "expired" : "invalid");
      }
      if (!WORTH_REPEATING(status))
        throw new Error(`Facespan answered ${status}: ${content.detail}`);
      this.#onOutage();
      await pause(RETRY_MS);
    } while (performance.now() < deadline);
    throw new Interruption("offline");
  }

  async #fetch(path, options) {
    const response = await fetch(new URL(`../v1/${path}`, import.meta.url), {
      ...options,
      headers: { authorization: `Bearer ${this.#token}` },
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    return { status: response.status, content: await response.json() };
  }
}
