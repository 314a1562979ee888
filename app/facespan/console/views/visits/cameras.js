// Whether each camera gives pictures, so that a dead one is not taken for an empty room.

import { call } from "../../core/api.js";
import { formDialog } from "../../core/dialogs.js";
import { fill, h } from "../../core/dom.js";
import { alertNotice, badge, button, moment, withCode } from "../../core/elements.js";
import { may } from "../../core/session.js";

export class CameraHealth {
  #states = [];
  element = h("div.stack.cameras");

  /** `only` may name the one camera to show. */
  constructor(gallery, only, signal) {
    Object.assign(this, { only, signal, path: ["galleries", gallery, "cameras"] });
  }

  async update() {
    const { cameras } = await call("GET", this.path, { signal: this.signal });
    this.#show(cameras.filter(({ camera }) => !this.only || camera === this.only));
  }

  /** Without a connection to the server, no camera is known to be working. */
  disconnect() {
    this.element.querySelector(".working")?.remove();
  }

  isOffline(name) {
    return this.#states.some(({ camera, status }) => camera === name && status === "offline");
  }

  #show(states) {
    this.#states = states;
    const { online = [], offline = [] } = Object.groupBy(states, ({ status }) => status);
    const working = online.map(({ camera }) => badge(`${camera}: working`, "good"));
    const unknown = `${this.only ? "This camera does not say" : "No camera says"} if it is working.`;
    fill(
      this.element,
      offline.map((state) => this.#alarm(state)),
      working.length > 0 && h("div.row.working", working),
      !states.length && h("p.muted", unknown, " Someone may pass without being listed."),
    );
  }

  #alarm({ camera, last_frame_at, reason }) {
    const last = last_frame_at
      ? ["Its last picture came on ", moment(last_frame_at), "."]
      : "It has never given a picture.";
    return alertNotice(
      "bad",
      `The camera “${camera}” is offline.`,
      h("p", "Whoever passes it is not listed. ", last),
      reason && h("small", withCode(reason)),
      may("enroll") && button("Forget this camera", () => this.#askToForget(camera)),
    );
  }

  #askToForget(name) {
    formDialog(
      {
        title: `Forget the camera “${name}”`,
        action: "Forget",
        send: () => call("DELETE", [...this.path, name]),
        done: () => this.#show(this.#states.filter(({ camera }) => camera !== name)),
      },
      h("p", "Do this if it has been taken down. Its visits stay, and it returns if it reports."),
    );
  }
}
