// The front camera, as a source of JPEG frames.

import { Interruption } from "./interruption.js";

const LONG_SIDE = 640;
const WANTED = { facingMode: "user", width: LONG_SIDE, height: 480 }; // A phone swaps them by itself.
const JPEG_QUALITY = 0.85;
const STALL_MS = 10_000; // Ends the wait for a camera that was unplugged, or for a hidden page.
const REASONS = {
  NotAllowedError: "camera_refused",
  SecurityError: "camera_refused",
  NotFoundError: "camera_missing",
};

/** Show the camera in `video` until `signal` aborts. */
export async function openCamera(video, signal) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED }).catch((error) => {
    throw new Interruption(REASONS[error.name] ?? "camera_busy", error);
  });
  const stop = () => stream.getTracks().forEach((track) => track.stop());
  if (signal.aborted) stop(); // While the browser was asking for permission.
  signal.throwIfAborted();
  signal.addEventListener("abort", () => {
    stop();
    video.srcObject = null;
  });
  video.srcObject = stream;
}

/** Wait for a new picture, since the server refuses a frozen one. It is not mirrored. */
export async function nextFrame(video) {
  await new Promise((resolve, reject) => {
    // Until the video plays, Chromium draws its frames black.
    video.play().then(() => video.requestVideoFrameCallback(resolve), reject);
    setTimeout(() => reject(new Interruption("camera_busy")), STALL_MS);
  });
  const scale = Math.min(1, LONG_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(video.videoWidth * scale);
  canvas.height = Math.round(video.videoHeight * scale);
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
}
