// Small tools for elements, words and sorted lists.

const byId = (id) => document.getElementById(id);
const on = (id, type, action) => byId(id).addEventListener(type, action);
const grouped = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${grouped(n)}\u00a0${noun}${n === 1 ? "" : "s"}`;
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const oneLine = (text) => text.replace(/\s+/g, " ").trim() || "∅";
const inTextOrder = (a, b) => a.start - b.start || b.end - a.end;

/** Words in quotation marks for a message, kept short, and apart from the direction of the rest. */
function cited(text) {
  const letters = [...oneLine(text)];
  return `“\u2068${letters.slice(0, 40).join("")}${letters.length > 40 ? "…" : ""}\u2069”`;
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

/** The direction of most of the words. A browser goes by the first letter, which may be a foreign name's. */
function directionOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return "ltr";
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const share = words.filter((word) => RIGHT_TO_LEFT.test(word)).length / words.length;
  // A long name may outnumber a short sentence, but seldom ends it too.
  return share > (RIGHT_TO_LEFT.test(words.at(-1)) ? 0.5 : 0.8) ? "rtl" : "ltr";
}

/** Strings among `children` become text, never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

function coloured(node, chain) {
  node.style.setProperty("--hue", chain.hue);
  return node;
}

const badge = (chain) => coloured(element("span", "badge", chain.number), chain);
const isolated = (text, className = "") =>
  Object.assign(element("bdi", className, oneLine(text)), { dir: directionOf(text) });

/** Say what was done, or why it was not. An error stays until the next message, or a click on it. */
function notify(message, isError = false) {
  Object.assign(byId("message"), { textContent: message, className: isError ? "error" : "" });
  clearTimeout(notify.timer);
  if (message && !isError) notify.timer = setTimeout(() => notify(""), 5000);
}

/** How many of the sorted `items` pass `test`, which holds for the first ones only. */
function countWhile(items, test) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The different `values`, the commonest first. */
function byFrequency(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}
