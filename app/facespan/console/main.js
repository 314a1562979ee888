// Shows the view that the address names. A view is a function that returns its elements.

import { read } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { empty, loading } from "./core/elements.js";
import { currentPlace, leaveView, linkTo, viewSignal } from "./core/navigation.js";
import { failedView } from "./core/problems.js";
import { currentKey, may, session, signIn, signOut } from "./core/session.js";
import { clearToasts } from "./core/toasts.js";
import { compareView } from "./views/compare.js";
import { galleriesView } from "./views/galleries.js";
import { galleryView } from "./views/gallery.js";
import { mappersView } from "./views/mappers/list.js";
import { mapperView } from "./views/mappers/mapper.js";
import { signInView } from "./views/sign-in.js";

const KEY_LINK = "#key=";
const SECTIONS = [
  { path: "galleries", label: "Galleries", view: galleriesView, itemView: galleryView },
  { path: "compare", label: "Compare", scope: "match", view: compareView },
  { path: "mappers", label: "Mappers", scope: "match", view: mappersView, itemView: mapperView },
];

const main = document.querySelector("main");
const navigation = document.querySelector("#sections");
const signOutButton = document.querySelector("#sign-out");

/** A key for one gallery starts in it. */
function home() {
  const { galleries } = session.holder;
  return galleries?.length === 1 ? ["galleries", galleries[0]] : ["galleries"];
}

async function currentView() {
  signOutButton.hidden = !currentKey();
  if (!session.holder) fill(navigation);
  if (!currentKey()) return signInView();
  session.holder ??= await read(["whoami"]);
  const [path, ...item] = currentPlace().length ? currentPlace() : home();
  const sections = SECTIONS.filter(({ scope }) => !scope || may(scope));
  const current = sections.find((section) => section.path === path);
  const link = (section) =>
    linkTo([section.path], section.label, { "aria-current": section === current && "page" });
  fill(navigation, sections.map(link), may("admin") && h("a", { href: "docs" }, "API"));
  const view = item.length ? current?.itemView : current?.view;
  return view ? view(...item) : empty("Page not found", linkTo([], "Go to the start"));
}

async function show() {
  if (location.hash.startsWith(KEY_LINK)) {
    const key = decodeURIComponent(location.hash.slice(KEY_LINK.length));
    history.replaceState(null, "", location.pathname);
    return signIn(key);
  }
  leaveView();
  const signal = viewSignal();
  fill(main, loading());
  const content = await currentView().catch(failedView);
  if (signal.aborted) return;
  fill(main, content);
  document.title = [main.querySelector("h1")?.textContent, "Facespan"].filter(Boolean).join(" · ");
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  scrollTo(0, history.state?.scrollY ?? 0);
}

// On Back, the browser would scroll before the view has loaded, and so stay at the top.
history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ scrollY }, ""), { capture: true });
signOutButton.addEventListener("click", () => {
  history.replaceState(null, "", location.pathname);
  clearToasts();
  signOut();
});
// A file that misses its drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
addEventListener("hashchange", show);
show();
