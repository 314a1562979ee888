// A short burst of pictures from the webcam.

import { fill, h } from "../core/dom.js";
import { cancelButton, notice, openDialog } from "../core/feedback.js";

const SHOTS = 5;
const PAUSE_MS = 400; // Long enough for a head to move, so that the shots differ.
const JPEG_QUALITY = 0.92;
const WANTED = { video: { facingMode: "user", width: { ideal: 1280 } } };
const TROUBLES = {
  NotAllowedError: "Allow this site to use the camera, in the browser's settings.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another program may be using it.",
};

/** Opens the camera in a dialog, and hands the pictures to `take` as files. */
export async function openCamera(take) {
  const video = h("video.viewfinder", { autoplay: true, playsinline: true });
  const status = h("div", { role: "status" }, "Waiting for the camera…");
  const shutter = h("button.primary", { disabled: true, onclick: shoot }, `Take ${SHOTS} pictures`);
  const dialog = openDialog("Camera", video, status, h("div.row.end", cancelButton(), shutter));
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));

  async function shoot() {
    shutter.disabled = true;
    const files = [];
    for (let shot = 1; shot <= SHOTS; shot++) {
      fill(status, `Picture ${shot} of ${SHOTS}`);
      files.push(await snapshot(video, `camera-${shot}.jpg`));
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      if (!dialog.open) return;
    }
    dialog.close();
    take(files);
  }

  video.onloadeddata = () => {
    fill(status, "Turn your head a little while the pictures are taken.");
    shutter.disabled = false;
    shutter.focus();
  };
  try {
    if (!isSecureContext) throw new Error("Browsers allow it only over HTTPS or on localhost.");
    const stream = await navigator.mediaDevices.getUserMedia(WANTED);
    video.srcObject = stream;
    closed.then(() => stream.getTracks().forEach((track) => track.stop()));
  } catch (error) {
    video.remove();
    const cause = TROUBLES[error.name] ?? error.message;
    fill(status, notice("bad", "The camera cannot be opened.", h("p", cause)));
  }
}

async function snapshot(video, name) {
  const canvas = h("canvas", { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  return new File([blob], name, { type: blob.type });
}
