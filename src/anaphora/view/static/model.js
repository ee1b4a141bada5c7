// The data that view/_data.py writes, as linked objects. Offsets count Python's characters.

const byId = (id) => document.getElementById(id);
const grouped = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${grouped(n)}\u00a0${noun}${n === 1 ? "" : "s"}`;
const oneLine = (text) => text.replace(/\s+/g, " ").trim() || "∅";
const inTextOrder = (a, b) => a.start - b.start || b.end - a.end;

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

/** How many of the sorted `items` pass `test`, which holds for the first ones only. */
function countWhile(items, test) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One column: the only one, or gold or predicted. */
class Side {
  constructor(data, index, title) {
    Object.assign(this, { index, title, chains: data.chains });
    for (const chain of this.chains) {
      chain.side = this;
      chain.mentions = chain.mentions.map(([start, end, description, confidence, candidates, rare]) => ({
        start, end, confidence, candidates, chain, facts: data.descriptions[description], ...rare,
      }));
    }
    this.numbered = new Map(this.chains.map((chain) => [chain.number, chain]));
    this.mentions = this.chains.flatMap((chain) => chain.mentions).sort(inTextOrder);
  }

  mentionAt(start, end) {
    const found = this.mentions[countWhile(this.mentions, (m) => inTextOrder(m, { start, end }) < 0)];
    return found?.start === start && found.end === end ? found : undefined;
  }
}

class Doc {
  constructor(data) {
    Object.assign(this, { text: data.text, score: data.score, singletons: data.singletons });
    // A character beyond U+FFFF is one in Python and two here.
    this.wide = Array.from(data.text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match, n) => match.index - n);
    this.length = data.text.length - this.wide.length;
    this.compared = data.sides.length > 1;
    this.sides = data.sides.map((side, n) => new Side(side, n, this.compared && ["Gold", "Predicted"][n]));
    this.colour();
    this.edits = data.edits.map(([start, end, text]) => ({ start, end, text }));
    this.blocks = data.blocks.map(([start, end, speaker, wrapped]) => ({
      start, end, speaker, wrapped, pieces: this.sides.map(() => []),
    }));
    for (const side of this.sides) for (const mention of side.mentions) this.place(mention);
    this.mistakes = this.sides
      .flatMap((side) => side.mentions.filter((m) => m.verdict === "missing" || (side.index && isWrong(m))))
      .sort(inTextOrder);
  }

  /** Steps of the golden angle, from the longest chain down, keep the hues of the main ones far apart. */
  colour() {
    const hues = new Map();
    const chains = this.sides.flatMap((side) => side.chains);
    for (const chain of chains.sort((a, b) => b.mentions.length - a.mentions.length)) {
      if (!hues.has(chain.number)) hues.set(chain.number, (250 + hues.size * 137.508) % 360);
      chain.hue = hues.get(chain.number);
    }
  }

  slice(start, end) {
    const unit = (offset) => offset + countWhile(this.wide, (place) => place < offset);
    return this.text.slice(unit(start), unit(end));
  }

  /** The number of the block that an offset lies in, or of the one before it. */
  blockAt(offset) {
    return Math.max(countWhile(this.blocks, (block) => block.start <= offset) - 1, 0);
  }

  /** Give each block its part of a mention. The last part bears the number. */
  place(mention) {
    let piece;
    for (const [start, end] of mention.pieces ?? [[mention.start, mention.end]]) {
      const first = this.blockAt(start);
      for (let n = first; n < this.blocks.length && (n === first || this.blocks[n].start < end); n++) {
        const block = this.blocks[n];
        const clamp = (offset) => Math.min(Math.max(offset, block.start), block.end);
        if (clamp(start) === clamp(end) && start < end) continue;
        piece = { start: clamp(start), end: clamp(end), mention };
        block.pieces[mention.chain.side.index].push(piece);
      }
    }
    if (piece) piece.last = true;
  }

  /** The edits that touch the text from `start` to `end`. */
  editsIn(start, end) {
    const first = countWhile(this.edits, (edit) => edit.start < start && edit.end <= start);
    return this.edits.slice(first, countWhile(this.edits, (edit) => edit.start < end));
  }
}

const isWrong = (mention) => Boolean(mention.verdict) && mention.verdict !== "right";
