// A copy of facespan/clutter.py for the browser. A test keeps the two lists equal.

const NAMES = new Set([
  ...["thumbs.db", "ehthumbs.db", "desktop.ini"], // Windows
  ...["$recycle.bin", "recycler", "system volume information"],
  ...["__macosx", "icon\r", "network trash folder", "temporary items"], // macOS
  "lost+found", // Linux
  ...["@eadir", "#recycle", "#snapshot", "@sharesnap", "@tmp"], // Synology
  ...["@recycle", "@recently-snapshot", "@__thumb", "@transcode"], // QNAP
  "~snapshot", // NetApp
]);

/** Judges the name of one file or folder, not a path. */
export function isClutter(name) {
  return name.startsWith(".") || NAMES.has(name.toLowerCase());
}
