// The visits that pass the filters, latest first, kept up to date from the event stream.

import { call } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { button, empty, moment, notice, withCode } from "../../core/elements.js";
import { day } from "../../core/format.js";
import { openEvents, repeat } from "../../core/live.js";
import { failure } from "../../core/problems.js";
import { CameraHealth } from "./cameras.js";
import { VisitCard } from "./card.js";

const PAGE_SIZE = 48;
const MAX_ARRIVALS = 500; // A feed may stay open for weeks, so it starts afresh after so many.

export class Feed {
  #cards = new Map();
  #list = h("ul.visits", { "aria-label": "Visits" });
  #footer = h("div.stack");
  #status = h("div");
  #retention = h("div");
  #cameras;
  #next = null;
  #revision = null;
  #arrivals = 0;
  element = h("div.stack");

  /** `filter` has the parameters of the API. The feed runs until `signal` is aborted. */
  constructor(info, filter, signal) {
    Object.assign(this, { info, filter, signal, path: ["galleries", info.gallery, "visits"] });
    this.#cameras = new CameraHealth(info.gallery, filter.camera, signal);
    const above = [this.#status, this.#cameras.element, this.#retention];
    fill(this.element, above, this.#list, this.#footer);
    repeat(() => this.#follow().finally(() => this.#cameras.disconnect()), this.#status, signal);
  }

  async #follow() {
    if (this.#revision === null) await this.#loadLatest();
    await this.#updateCameras();
    // The other filters are applied here, so that a visit leaves when it stops passing them.
    const { camera, since, until } = this.filter;
    const query = { camera, since, until, after: this.#revision };
    const events = await openEvents([...this.path, "events"], { query, signal: this.signal });
    fill(this.#status);
    for await (const { type, data: visit } of events) {
      if (type.startsWith("camera.")) await this.#updateCameras();
      if (type !== "visit") continue;
      this.#revision = visit.revision;
      this.#receive(visit);
      if (this.#arrivals > MAX_ARRIVALS) await this.#loadLatest();
    }
    return true;
  }

  async #updateCameras() {
    await this.#cameras.update();
    this.#draw();
  }

  async #loadLatest() {
    const page = await this.#readPage();
    this.#cards.clear();
    this.#arrivals = 0;
    this.#revision = page.revision;
    fill(this.#retention, retentionNotice(this.filter, page));
    this.#addPage(page);
  }

  async #loadOlder() {
    try {
      const page = await this.#readPage(this.#next);
      this.#addPage(page);
      this.#cards.get(page.visits[0]?.id)?.element.focus();
    } catch (error) {
      fill(this.#footer, failure(error), this.#olderButton());
    }
  }

  #readPage(after) {
    const query = { ...this.filter, after, limit: PAGE_SIZE };
    return call("GET", this.path, { query, signal: this.signal });
  }

  #addPage({ visits, next }) {
    this.#next = next;
    for (const visit of visits) this.#put(visit);
    this.#draw();
  }

  #receive(visit) {
    const isShown = this.#cards.has(visit.id);
    const isOnLaterPage = !isShown && this.#next && startOf(visit) < this.#earliestStart();
    if (!passes(visit, this.filter) || isOnLaterPage) this.#cards.delete(visit.id);
    else this.#put(visit);
    if (!isShown && this.#cards.has(visit.id)) this.#arrivals++;
    this.#draw();
  }

  #put(visit) {
    const onErased = () => {
      this.#cards.delete(visit.id);
      this.#draw();
    };
    if (!this.#cards.has(visit.id)) this.#cards.set(visit.id, new VisitCard(this.info, onErased));
    this.#cards.get(visit.id).show(visit);
  }

  #earliestStart() {
    return Math.min(...[...this.#cards.values()].map(({ visit }) => startOf(visit)));
  }

  #draw() {
    const cards = [...this.#cards.values()].sort((a, b) => startOf(b.visit) - startOf(a.visit));
    for (const card of cards) if (this.#cameras.isOffline(card.visit.camera)) card.loseSight();
    const days = Map.groupBy(cards, ({ visit }) => day(visit.started_at));
    const rows = [...days].map(([title, ofDay]) => [
      h("li.day", h("h2", title)),
      ofDay.map((card) => card.element),
    ]);
    const focused = document.activeElement;
    fill(this.#list, rows);
    fill(this.#footer, this.#next ? this.#olderButton() : !cards.length && nothing(this.filter));
    focused.focus({ preventScroll: true }); // Moving an element takes the focus from it.
  }

  #olderButton() {
    return button("Show earlier visits", () => this.#loadOlder());
  }
}

function startOf(visit) {
  return Date.parse(visit.started_at);
}

function passes(visit, filter) {
  const values = { ...visit, liveness: visit.liveness.verdict };
  const names = ["subject", "decision", "liveness", "visitor"];
  return names.every((name) => !filter[name] || filter[name] === values[name]);
}

function retentionNotice({ since }, { kept_since }) {
  const text = h("p", "Visits from before ", moment(kept_since), " may have been erased.");
  const isCut = Date.parse(since) < Date.parse(kept_since);
  return isCut && notice("warning", "This day goes back further than visits are kept.", text);
}

function nothing(filter) {
  if (Object.keys(filter).length) return empty("No visits pass these filters");
  return empty(
    "No visits yet",
    "Each person who passes a camera will appear here within moments.",
    withCode("An administrator connects a camera with `facespan watch`."),
  );
}
