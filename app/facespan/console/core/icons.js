// Line icons on a grid of 24. They are decoration: each stands beside its own label.

const SVG = "http://www.w3.org/2000/svg";
const PATHS = {
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  chart: "M5 20v-7M12 20V4M19 20V9",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3.5 2",
  people:
    "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.5 3.5 0 0 1 0 6M18 14.5a6 6 0 0 1 3.5 5.5",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 21a7.5 6 0 0 1 15 0",
  plus: "M10 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M3 20a7 6 0 0 1 14 0M19 7v6M16 10h6",
  question: "M8.5 8.5a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.2-1.5 2.3M12 18.5v.1",
  scan: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M9.5 10v.5M14.5 10v.5M9 14.5a4 4 0 0 0 6 0",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 20 20",
  sliders: "M4 7h8m4 0h4M4 17h4m4 0h8M14 4.5v5M10 14.5v5",
  warning: "M12 6v8M12 18.5v.1",
};

export function icon(name) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  svg.append(path);
  return svg;
}
