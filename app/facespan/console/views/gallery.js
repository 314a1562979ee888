// A gallery's heading and tabs. Each tab is a view that is given the gallery's description.

import { call } from "../core/api.js";
import { h, heading } from "../core/dom.js";
import { empty, failedView } from "../core/feedback.js";
import { linkTo } from "../core/navigation.js";
import { describeSpace } from "../parts/space.js";
import { enrollView } from "./enroll.js";
import { evaluateView } from "./evaluate.js";
import { identifyView } from "./identify.js";
import { settingsView } from "./settings.js";
import { subjectView } from "./subject.js";
import { subjectsView } from "./subjects.js";

const TABS = [
  { path: "identify", label: "Identify", view: identifyView, takesPictures: true },
  { path: "enroll", label: "Enroll", view: enrollView, takesPictures: true },
  { path: "subjects", label: "Subjects", view: subjectsView },
  { path: "evaluate", label: "Evaluate", view: evaluateView },
  { path: "settings", label: "Settings", view: settingsView },
];

export async function galleryView(name, path, subject) {
  const info = await call("GET", ["galleries", name]);
  const tabs = TABS.filter((tab) => info.space !== "vectors" || !tab.takesPictures);
  const wanted = path ?? (info.subjects ? "identify" : "enroll");
  const current = tabs.find((tab) => tab.path === wanted) ?? tabs[0];
  const link = (tab) =>
    linkTo(["galleries", name, tab.path], tab.label, { "aria-current": tab === current && "page" });
  return [
    heading(info.gallery, describeSpace(info)),
    h("nav.tabs", { "aria-label": "Gallery" }, tabs.map(link)),
    await content(current, info, subject).catch(failedView),
  ];
}

async function content(tab, info, subject) {
  if (!info.subjects && !["enroll", "settings"].includes(tab.path)) return noSubjects(info);
  return tab.path === "subjects" && subject ? subjectView(info, subject) : tab.view(info, subject);
}

function noSubjects({ gallery, space }) {
  const advice =
    space === "vectors"
      ? "Enroll or import vectors through the API."
      : linkTo(["galleries", gallery, "enroll"], "Enroll the first one");
  return empty("No subjects yet", advice);
}
