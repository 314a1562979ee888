// Builds elements. Strings become text nodes, so no name is ever parsed as HTML.

/**
 * h("a.button", { href, onclick }, "Text", child, [more])
 *
 * The attributes may be left out. A false or missing attribute or child is skipped.
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, children);
}

/** Replace an element's children. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

/** Set CSS variables. The page's policy forbids `style` attributes. */
export function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, value);
  }
  return element;
}

export function heading(title, summary, ...actions) {
  return h("header.heading", h("div", h("h1", title), h("p.muted", summary)), actions);
}

export function card(title, ...content) {
  return h("section.card.stack", h("h2", title), content);
}

export function table(headings, rows) {
  const head = h(
    "thead",
    h(
      "tr",
      headings.map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  const body = h(
    "tbody",
    rows.map((cells) =>
      h(
        "tr",
        cells.map((cell) => h("td", cell)),
      ),
    ),
  );
  return h("div.scroller", h("table", head, body));
}

/** Labelled values, without those that are null. */
export function facts(values) {
  const known = Object.entries(values).filter(([, value]) => isPresent(value));
  return h(
    "dl.facts",
    known.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
  );
}

export function moment(iso) {
  const text = new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h("time", { datetime: iso }, text);
}

/** `tone` is "good", "warning", "bad" or nothing. */
export function badge(text, tone) {
  return h("span.badge", { class: tone }, text);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
