// The files of a drop, which may hold a folder.

import { Problem } from "../core/problems.js";
import { isClutter } from "./clutter.js";

export async function droppedFiles({ items }) {
  const dropped = [...items].filter((item) => item.kind === "file");
  const groups = dropped.map(async (item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : [{ file: item.getAsFile() }];
  });
  const found = (await Promise.all(groups)).flat();
  // Several folders are probably several people, who would all be enrolled under one name.
  const folders = new Set(found.map(({ folder }) => folder).filter(Boolean));
  if (folders.size > 1) {
    throw new Problem({
      message: `These files are in ${folders.size} folders.`,
      advice: "Drop one folder at a time. `facespan enroll` takes a folder for each person.",
    });
  }
  return found.map(({ file }) => file);
}

async function filesUnder(entry, folder) {
  if (entry.isFile) return { folder, file: await new Promise(entry.file.bind(entry)) };
  const reader = entry.createReader();
  const nextBatch = () => new Promise(reader.readEntries.bind(reader));
  const entries = [];
  for (let batch; (batch = await nextBatch()).length;) entries.push(...batch);
  const wanted = entries.filter(({ name }) => !isClutter(name));
  wanted.sort((a, b) => a.name.localeCompare(b.name));
  return (await Promise.all(wanted.map((each) => filesUnder(each, entry.fullPath)))).flat();
}
