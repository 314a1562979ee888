// Previous and Next. The address has the cursor of each page after the first, up to the one shown.

import { h } from "../core/dom.js";
import { button } from "../core/elements.js";
import { currentPlace, currentQuery, href } from "../core/navigation.js";

/** The API's `after` for the page that the address names. */
export function pageStart() {
  return starts().at(-1);
}

export function pager(next, [backLabel, onLabel] = ["Previous", "Next"]) {
  const before = starts();
  const turn = (label, to) => {
    const go = () =>
      (location.hash = href(currentPlace(), { ...currentQuery(), pages: to.join() }));
    return button(label, go, null, { disabled: !to });
  };
  return (
    (next !== null || before.length > 0) &&
    h(
      "div.row.between",
      turn(backLabel, before.length > 0 && before.slice(0, -1)),
      h("small", `Page ${before.length + 1}`),
      turn(onLabel, next !== null && [...before, next]),
    )
  );
}

function starts() {
  return currentQuery().pages?.split(",") ?? [];
}
