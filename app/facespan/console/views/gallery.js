// A gallery's heading and tabs. Each tab is a view that is given the gallery's description.

import { read } from "../core/api.js";
import { h } from "../core/dom.js";
import { empty } from "../core/elements.js";
import { icon } from "../core/icons.js";
import { linkTo } from "../core/navigation.js";
import { failedView } from "../core/problems.js";
import { may } from "../core/session.js";
import { enrollView } from "./enroll.js";
import { evaluateView } from "./evaluate/page.js";
import { identifyView } from "./identify.js";
import { searchView } from "./search/page.js";
import { settingsView } from "./settings/page.js";
import { subjectsView } from "./subjects/list.js";
import { subjectView } from "./subjects/subject.js";
import { visitsView } from "./visits/page.js";

const TABS = {
  identify: {
    label: "Identify",
    icon: "scan",
    scope: "match",
    view: identifyView,
    needsPictures: true,
    needsSubjects: true,
  },
  visits: { label: "Visits", icon: "clock", scope: "visits", view: visitsView },
  search: { label: "Search", icon: "search", scope: "match", view: searchView },
  enroll: { label: "Enroll", icon: "plus", scope: "add", view: enrollView, needsPictures: true },
  subjects: {
    label: "People",
    icon: "people",
    scope: "enroll",
    view: (info, subject) => (subject ? subjectView(info, subject) : subjectsView(info)),
    needsSubjects: true,
  },
  evaluate: {
    label: "Evaluate",
    icon: "chart",
    scope: "export",
    view: evaluateView,
    needsSubjects: true,
  },
  settings: { label: "Settings", icon: "sliders", scope: "admin", view: settingsView },
};
// An archive's subjects are nameless appearances, so the screens about people do not suit it.
const ARCHIVE_TABS = ["search", "settings"];

export async function galleryView(name, path, subject) {
  const info = await read(["galleries", name]);
  const offered = Object.keys(TABS).filter((each) => isOffered(each, info));
  const first = !info.subjects && offered.includes("enroll") ? "enroll" : offered[0];
  const current = offered.includes(path) ? path : first;
  const link = (each) =>
    linkTo(["galleries", name, each], [icon(TABS[each].icon), TABS[each].label], {
      "aria-current": each === current && "page",
    });
  const tabs = offered.length > 1 && h("nav.tabs", { "aria-label": "Gallery" }, offered.map(link));
  return [
    h("header.gallery-heading", h("h1", info.gallery), tabs),
    await content(TABS[current], info, current === path ? subject : undefined).catch(failedView),
  ];
}

function isOffered(name, { archive, space }) {
  const { scope, needsPictures } = TABS[name];
  if (archive && !ARCHIVE_TABS.includes(name)) return false;
  if (name === "search" && !may(archive ? "enroll" : "visits")) return false;
  return may(scope) && !(needsPictures && space === "vectors");
}

async function content(tab, info, subject) {
  if (!tab)
    return empty("Nothing to do here", "This key can use this gallery only through the API.");
  return tab.needsSubjects && !info.subjects ? noSubjects(info) : tab.view(info, subject);
}

function noSubjects({ gallery, space }) {
  const advice =
    space === "vectors"
      ? "Enroll or import vectors through the API."
      : may("add") && linkTo(["galleries", gallery, "enroll"], "Enroll the first person");
  return empty("Nobody is enrolled yet", advice);
}
