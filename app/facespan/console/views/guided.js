// Enroll's camera: a capture session, in which a turning head gives faces from several sides.

import "../../capture/element.js";
import { call, read } from "../core/api.js";
import { closeButton, openDialog } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { button } from "../core/elements.js";
import { linkTo, subjectPlace } from "../core/navigation.js";
import { inPlainWords, Problem } from "../core/problems.js";
import { may } from "../core/session.js";
import { placeholderFace, subjectFace } from "../parts/faces.js";
import { similarNamesNotice } from "../parts/subjects.js";
import { verdict } from "../parts/verdict.js";

const TEXTS = JSON.stringify({
  ready: "Ask the person to face the camera",
  ready_advice: "They will be told to turn their head to each side, and are then enrolled.",
});
const ADVICE = "Use the camera again, where you can also take pictures instead.";

/** Whether the person was enrolled, or else the dialog was closed early. A refusal is thrown. */
export async function enrollBySession(gallery, subject, takePictures) {
  if (!subject) throw new Problem({ message: "Enter the name first." });
  const sessions = ["galleries", gallery, "sessions"];
  const { id, token } = await call("POST", sessions, { json: { subject, purpose: "enroll" } });
  const capture = h("facespan-capture", { token, texts: TEXTS });
  const instead = button("Take pictures instead", () => {
    dialog.close();
    takePictures();
  });
  const dialog = openDialog(
    `Enroll ${subject}`,
    capture,
    h("div.row.end", instead, closeButton("Close")),
  );
  capture.addEventListener("facespan-end", () => dialog.close());
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  const { status, reason } = await call("GET", [...sessions, id]);
  if (["open", "passed"].includes(status)) return status === "passed";
  const advice = `${inPlainWords(reason ?? "The time ran out.")} ${ADVICE}`;
  throw new Problem({ message: `${subject} was not enrolled.`, advice });
}

export function enrolledCard(gallery, subject) {
  const faces = may("enroll") ? subjectFace(gallery, subject) : placeholderFace();
  const similar = h("div");
  if (may("enroll"))
    read(subjectPlace(gallery, subject)).then(
      ({ similar_names }) => fill(similar, similarNamesNotice(gallery, similar_names)),
      () => {},
    );
  return h(
    "section.card.stack",
    verdict(
      { faces, label: ["Enrolled", "good"], title: subject },
      h("p", "Their face was taken from the front and from each side."),
    ),
    similar,
    may("enroll") &&
      h("div", linkTo(subjectPlace(gallery, subject), "Open their page", { class: "button" })),
  );
}
