// Numbers and times, as the console writes them.

export function angle(radians) {
  return radians.toFixed(3);
}

export function percent(share) {
  return share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
}

/** A chance as "1 in 4,200" or "1 in a million". */
export function odds(chance) {
  const tries = Math.round(1 / chance);
  if (tries === 1e6) return "1 in a million";
  const notation = tries < 1e6 ? "standard" : "compact";
  const options = { notation, compactDisplay: "long", maximumSignificantDigits: 2 };
  return `1 in ${tries.toLocaleString("en", options)}`;
}

export function count(number, noun, plural = `${noun}s`) {
  const digits = number.toLocaleString("en", { maximumFractionDigits: 12 }); // Days may be few.
  return `${digits} ${number === 1 ? noun : plural}`;
}

export function pictures(number) {
  return count(number, "picture");
}

export function people(number) {
  return count(number, "person", "people");
}

/** "Ada, Grace and Alan", where the items may be elements. */
export function listed(items, word = "and") {
  const separator = (index) => (index === items.length - 1 ? ` ${word} ` : ", ");
  return items.flatMap((item, index) => (index ? [separator(index), item] : [item]));
}

export function clipTime(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function date(iso) {
  return new Date(iso).toLocaleDateString(undefined, { dateStyle: "medium" });
}

export function day(iso) {
  return date(iso) === date(Date.now()) ? "Today" : date(iso);
}

export function dateAndTime(iso) {
  return new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function timeOfDay(iso) {
  return new Date(iso).toLocaleTimeString(undefined, { timeStyle: "short" });
}
