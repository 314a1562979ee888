// <facespan-capture token="…"> leads a person through one capture session.

import { nextFrame, openCamera } from "./camera.js";
import { Interruption } from "./interruption.js";
import { Session } from "./session.js";
import { View } from "./view.js";

const ENDINGS = ["finished", "used", "expired", "invalid"];
const BUZZ_MS = 40; // A person who has turned away may not see that the step has changed.

class CaptureElement extends HTMLElement {
  static observedAttributes = ["token", "texts"];

  #view = new View(this.attachShadow({ mode: "open" }));
  #running = new AbortController();
  #isMounted = false; // `isConnected` is also true while a page's own element is being upgraded.

  connectedCallback() {
    this.#isMounted = true;
    this.#reset();
  }

  disconnectedCallback() {
    this.#isMounted = false;
    this.#running.abort();
  }

  attributeChangedCallback(name, before, value) {
    if (name === "texts") this.#view.translate(JSON.parse(value || "{}"));
    else if (this.#isMounted && value !== before) this.#reset();
  }

  #reset = () => {
    this.#running.abort();
    if (!this.hasAttribute("token")) return this.#view.show("ready");
    this.#offer("ready", "start", this.#start);
    this.#run((session) => this.#check(session));
  };

  #start = () => {
    this.#offer("opening", "cancel", this.#reset);
    this.#run(async (session, signal) => {
      const step = await this.#check(session);
      await openCamera(this.#view.video, signal);
      await this.#follow(session, step);
      throw new Interruption("finished");
    });
  };

  /** Nobody is asked for their camera unless it can be of use. */
  async #check(session) {
    if (!isSecureContext) throw new Interruption("insecure");
    const { step } = await session.read();
    if (!step) throw new Interruption("used");
    return step;
  }

  async #follow(session, step) {
    while (step) {
      this.#view.show(step, "cancel");
      const answer = await session.send(() => nextFrame(this.#view.video));
      if (answer.step === step) this.#view.hint(answer.hint);
      else navigator.vibrate?.(BUZZ_MS);
      step = answer.step;
    }
  }

  /** Run one task at a time. Its signal stops the camera, and discards what it was waiting for. */
  async #run(task) {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    const onOutage = () => this.#view.hint("reconnecting");
    try {
      await task(new Session(this.getAttribute("token"), signal, onOutage), signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#running.abort();
      if (error instanceof Interruption) return this.#conclude(error.reason);
      this.#conclude("unexpected");
      reportError(error);
    }
  }

  #conclude(reason) {
    const isOver = ENDINGS.includes(reason);
    this.#offer(reason, isOver || reason === "insecure" ? null : "retry", this.#start);
    const options = { detail: { reason }, bubbles: true, composed: true };
    this.dispatchEvent(new CustomEvent(isOver ? "facespan-end" : "facespan-error", options));
  }

  #offer(state, action, onPress) {
    this.#view.show(state, action);
    this.#view.button.onclick = onPress;
  }
}

customElements.define("facespan-capture", CaptureElement);
