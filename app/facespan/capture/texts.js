// Every text that a person sees or hears. The attribute `texts` replaces any of them.

export const TEXTS = {
  title: "Face check",
  start: "Start",
  cancel: "Cancel",
  retry: "Try again",
  back: "Go back",

  ready: "Ready for your face check?",
  ready_advice: "Look at the camera, then turn your head slowly as you are told.",
  opening: "Opening the camera…",
  opening_advice: "If your browser asks, allow it to use the camera.",

  // The server's steps.
  front: "Look straight at the camera",
  left: "Turn your head slowly to your left",
  right: "Turn your head slowly to your right",

  // The server's hints, and one of our own.
  no_face: "Bring your face into the picture.",
  several_faces: "Only you should be in the picture.",
  too_dark: "It is too dark. Face a light or a window.",
  too_far: "Move closer.",
  too_close: "Move back a little.",
  off_centre: "Move to the middle of the picture.",
  face_camera: "Turn back to the camera.",
  turn_further: "Turn a little further.",
  other_way: "Turn the other way.",
  slower: "Move more slowly.",
  reconnecting: "Waiting for the connection…",

  // The reasons of `facespan-end`. The browser is not told whether the person passed.
  finished: "Finished",
  finished_advice: "The camera is off.",
  used: "This face check is already over",
  used_advice: "To do another, go back and start again.",
  expired: "This face check has expired",
  expired_advice: "Go back and start again.",
  invalid: "This face check was not found",
  invalid_advice:
    "If you followed a link, open the whole of it. Otherwise go back and start again.",

  // The reasons of `facespan-error`.
  camera_refused: "The camera is blocked",
  camera_refused_advice:
    "Allow the camera for this site, with the icon beside the address or in your browser's " +
    "settings. Your device's privacy settings must also let the browser use it.",
  camera_missing: "No camera was found",
  camera_missing_advice: "Connect a camera, or use a device that has one, such as a phone.",
  camera_busy: "The camera gives no picture",
  camera_busy_advice: "Close other programs and tabs that use it, and keep this page open.",
  insecure: "The camera needs a secure page",
  insecure_advice: "Open this page with https:// at the start of its address, or tell its owner.",
  offline: "The server cannot be reached",
  offline_advice: "Check your connection.",
  unexpected: "Something went wrong",
  unexpected_advice: "If it happens again, tell the site's owner.",
};
