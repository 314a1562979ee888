// Numbers, as the console writes them.

export function angle(radians) {
  return radians.toFixed(3);
}

export function percent(share) {
  return share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 3 });
}

export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

export function clipTime(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
