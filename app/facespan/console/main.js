// Shows the view that the address names. A view is a function that returns its elements.

import { hasKey, signIn, signOut } from "./core/api.js";
import { fill } from "./core/dom.js";
import { empty, failedView, loading } from "./core/feedback.js";
import { leave, linkTo, refresh } from "./core/navigation.js";
import { compareView } from "./views/compare.js";
import { galleriesView } from "./views/galleries.js";
import { galleryView } from "./views/gallery.js";
import { mapperView } from "./views/mapper.js";
import { mappersView } from "./views/mappers.js";
import { signInView } from "./views/sign-in.js";

const KEY_LINK = "#key=";

const main = document.querySelector("main");
const sections = document.querySelector("#sections");
const signOutButton = document.querySelector("#sign-out");

function view(section, name, ...rest) {
  switch (section) {
    case "galleries":
      return name ? galleryView(name, ...rest) : galleriesView();
    case "compare":
      return compareView();
    case "mappers":
      return name ? mapperView(name) : mappersView();
    default:
      return empty("There is no such page", linkTo(["galleries"], "Go to the galleries"));
  }
}

function takeKeyFromAddress() {
  if (!location.hash.startsWith(KEY_LINK)) return;
  const key = location.hash.slice(KEY_LINK.length);
  history.replaceState(null, "", location.pathname);
  signIn(decodeURIComponent(key));
}

async function currentView() {
  takeKeyFromAddress();
  const place = (location.hash.slice(2) || "galleries").split("/").map(decodeURIComponent);
  sections.hidden = signOutButton.hidden = !hasKey();
  for (const link of sections.children) {
    link.ariaCurrent = link.hash === `#/${place[0]}` ? "page" : null;
  }
  return hasKey() ? view(...place) : signInView();
}

async function show() {
  const left = leave();
  fill(main, loading());
  const content = await currentView().catch(failedView);
  if (left.aborted) return;
  fill(main, content);
  document.title = [main.querySelector("h1")?.textContent, "Facespan"].filter(Boolean).join(" · ");
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

signOutButton.addEventListener("click", () => {
  signOut();
  history.replaceState(null, "", location.pathname);
  refresh();
});
// A file that misses its drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
addEventListener("hashchange", show);
show();
