// The page at a session's `url`. Its options are in the fragment, which reaches no server's log.

import "./element.js";
import { TEXTS } from "./texts.js";

const options = new URLSearchParams(location.hash.slice(1));
const capture = document.querySelector("facespan-capture");
const back = document.querySelector("button");

addEventListener("hashchange", () => location.reload());
back.onclick = () => history.back();
capture.addEventListener("facespan-end", ({ type, detail }) => {
  back.hidden = history.length < 2;
  opener?.postMessage({ type, ...detail }, "*"); // It holds no secret and no verdict.
});
capture.setAttribute("token", options.get("token") ?? "");

const texts = { ...TEXTS, ...JSON.parse(options.get("texts") ?? "{}") };
capture.setAttribute("texts", JSON.stringify(texts));
document.title = document.querySelector("h1").textContent = texts.title;
back.textContent = texts.back;
document.documentElement.lang = options.get("lang") ?? "en";
document.documentElement.dir = options.get("dir") ?? "ltr";
