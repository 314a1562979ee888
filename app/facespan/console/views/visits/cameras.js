// Whether each camera gives pictures, so that a dead one is not taken for an empty room.

import { formDialog } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { alertNotice, badge, button, moment, withCode } from "../../core/elements.js";
import { may } from "../../core/session.js";

export function cameraHealth(gallery, states, keep) {
  const { online = [], offline = [] } = Object.groupBy(states, ({ status }) => status);
  const working = online.map(({ camera }) => badge(`${camera}: working`, "good"));
  return [
    offline.map((state) => keep(state, () => alarm(gallery, state))),
    working.length > 0 && h("div.row.current", working),
    !states.length &&
      h("p.muted", "No camera says if it is working. Someone may pass without being listed."),
  ];
}

function alarm(gallery, { camera, last_frame_at, reason }) {
  const last = last_frame_at
    ? ["Its last picture came on ", moment(last_frame_at), "."]
    : "It has never given a picture.";
  return alertNotice(
    "bad",
    `The camera “${camera}” is offline.`,
    h("p", "Whoever passes it is not listed. ", last),
    reason && h("small", withCode(reason)),
    may("enroll") && button("Forget this camera", () => askToForget(gallery, camera)),
  );
}

function askToForget(gallery, camera) {
  formDialog(
    {
      title: `Forget the camera “${camera}”`,
      action: "Forget",
      send: (_, call) => call("DELETE", ["galleries", gallery, "cameras", camera]),
    },
    h("p", "Do this if it has been taken down. Its visits stay, and it returns if it reports."),
  );
}
