// Pictures of faces: crops that come inside an answer, and faces that the server stores.

import { read } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { clipTime } from "../core/format.js";
import { icon } from "../core/icons.js";
import { PAUSE_MS } from "../core/live.js";
import { subjectPlace } from "../core/navigation.js";
import { isTemporary } from "../core/problems.js";

const ROW_LENGTH = 5; // As many as fit across a phone.
const GOOD_QUALITY = 0.9; // A blurred photo below this seldom matches a sharp one.

/** `crop` is a JPEG in base64, or nothing. */
export function croppedFace(crop) {
  if (!crop) return placeholderFace();
  return h("div.face", h("img", { src: `data:image/jpeg;base64,${crop}`, alt: "" }));
}

/** A face with the number that it has in a group, if any. */
export function taggedFace(crop, tone, number) {
  return h("div.marked", { class: tone }, croppedFace(crop), number && h("span.tag", number));
}

export function placeholderFace() {
  return h("div.face", icon("person"));
}

export function missingFace() {
  return h("div.face", h("small", "No face kept"));
}

/** A few of these sightings or inputs, evenly spread. */
export function faceRow(faces) {
  const cropped = faces.filter(({ crop }) => crop);
  const stride = Math.ceil(cropped.length / ROW_LENGTH);
  const figure = ({ name, crop, time }) => {
    const caption = typeof time === "number" && h("figcaption", clipTime(time));
    return h("figure", { title: name }, croppedFace(crop), caption);
  };
  const shown = cropped.filter((_, index) => index % stride === 0);
  return shown.length > 0 && h("div.face-row", shown.map(figure));
}

/** A sample's kept face, or a placeholder if `id` is missing. */
export function sampleFace(gallery, subject, id) {
  const face = placeholderFace();
  if (id) loadFace(face, () => read([...samplePath(gallery, subject, id), "face"]));
  return face;
}

/** The best kept face of a subject, or a placeholder. */
export function subjectFace(gallery, subject) {
  return loadFace(placeholderFace(), async () => {
    const { portrait } = await read(subjectPlace(gallery, subject));
    return portrait && read([...samplePath(gallery, subject, portrait), "face"]);
  });
}

/**
 * Put the Blob that `fetchPicture` gives into a placeholder, once that scrolls into view.
 * A stored face needs a key, which an <img> cannot send.
 */
export function loadFace(face, fetchPicture) {
  const observer = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    const picture = await fetchPicture().catch((error) => {
      if (isTemporary(error))
        setTimeout(() => face.isConnected && observer.observe(face), PAUSE_MS);
    });
    if (!picture) return;
    const src = URL.createObjectURL(picture);
    const onload = () => {
      fill(face, image);
      URL.revokeObjectURL(src);
    };
    const image = h("img", { src, alt: "", onload });
  });
  observer.observe(face);
  return face;
}

export function isPoor(quality) {
  return quality > 0 && quality < GOOD_QUALITY;
}

export function captioned(face, caption) {
  return h("figure", face, h("figcaption", caption));
}

export function samplePath(gallery, subject, id) {
  return [...subjectPlace(gallery, subject), "samples", id];
}
