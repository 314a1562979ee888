// Takes a short burst of pictures with the device's camera.

import { closeButton, openDialog } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { button, notice } from "../core/elements.js";

const SHOTS = 5;
const PAUSE_MS = 400; // Long enough for a head to move, so that the pictures differ.
const WIDTH = 1280;
const JPEG_QUALITY = 0.92;
const STORAGE_NAME = "facespan.camera";
const LENSES = {
  user: { other: "environment", switchLabel: "Use rear camera" },
  environment: { other: "user", switchLabel: "Use front camera" },
};
const ADVICE = {
  NotAllowedError: "Allow this site to use the camera, in the browser's settings.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another program may be using it.",
};
const INSECURE = "It needs HTTPS. On a phone, “Choose files” can take a photo instead.";

/** Open the camera in a dialog, and pass the pictures to `take` as files. */
export function openCamera(take) {
  let lens = localStorage.getItem(STORAGE_NAME) ?? "user";
  const video = h("video.viewfinder", { autoplay: true, playsinline: true, onloadeddata: onReady });
  const status = h("div", { role: "status" });
  const switcher = button(null, switchLens);
  const shutter = button(`Take ${SHOTS} pictures`, shoot, "primary");
  const buttons = h("div.row.end", switcher, closeButton(), shutter);
  const dialog = openDialog("Camera", video, status, buttons);
  dialog.addEventListener("close", stop);
  start();

  async function start() {
    stop(); // A phone cannot have two lenses open at once.
    shutter.disabled = switcher.disabled = true;
    video.hidden = false;
    fill(switcher, LENSES[lens].switchLabel);
    fill(status, "Waiting for the camera…");
    try {
      if (!isSecureContext) throw new Error(INSECURE);
      const wanted = { facingMode: lens, width: { ideal: WIDTH } };
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted });
      if (!dialog.open) stop();
    } catch (error) {
      video.hidden = true;
      switcher.disabled = false;
      const advice = h("p", ADVICE[error.name] ?? error.message);
      fill(status, notice("bad", "The camera cannot be opened.", advice));
    }
  }

  function onReady() {
    const isRear = video.srcObject.getVideoTracks()[0].getSettings().facingMode === "environment";
    video.classList.toggle("mirrored", !isRear);
    const missing = lens === "environment" && !isRear && "No rear camera was found. ";
    fill(status, missing, "The person should turn their head a little during the pictures.");
    shutter.disabled = switcher.disabled = false;
    shutter.focus();
  }

  function stop() {
    for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  }

  function switchLens() {
    lens = LENSES[lens].other;
    localStorage.setItem(STORAGE_NAME, lens);
    start();
  }

  async function shoot() {
    shutter.disabled = switcher.disabled = true;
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
}

async function snapshot(video, name) {
  const canvas = h("canvas", { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  return new File([blob], name, { type: blob.type });
}
