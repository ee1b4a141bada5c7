// The data that view/_data.py writes, as linked objects. Offsets count Python's characters.
//
// Each object has its stored `record`, which never changes. A mention's `home` is the chain that it came in,
// and its `chain` the one that it is in now, or null once it is removed. It is `checked` when the user has
// said where it belongs. `parent` is the earlier mention that it goes with, unless a correction says otherwise.

const isWrong = (mention) => Boolean(mention.verdict) && mention.verdict !== "right";
const spanKey = (start, end) => `${start}-${end}`;
const withoutPossessive = (words) => words.replace(/(?<=\S) ?['’]s$|(?<=s) ?['’]$/i, "");

/** A name says most about an entity, and a pronoun least. */
function vaguenessOf({ pronoun, record, words }) {
  if (pronoun || !words) return 2;
  return (record.form ? record.form === "name" : /^\p{Lu}\S*( \p{Lu}\S*)*$/u.test(words)) ? 0 : 1;
}

/** A chain, or if it has been merged, the one that took its mentions. */
function living(chain) {
  while (chain && !chain.mentions.length) chain = chain.heir;
  return chain ?? null;
}

/** One column: the only one, or gold or predicted. */
class Side {
  constructor(doc, data, index, title) {
    Object.assign(this, {
      doc,
      index,
      title,
      numbers: data.numbers,
      keyed: new Map(),
      chainsById: new Map(),
    });
    this.lastNumber = Object.values(data.numbers).reduce((a, b) => Math.max(a, b), 0);
    this.freeId = 0;
    for (const record of data.chains) {
      const chain = this.chain(record.id, record);
      chain.born = record.mentions.map((each) => {
        const key = this.keyed.size;
        return Object.assign(
          this.mention(key, each, chain),
          { pieces: data.pieces[key] },
          data.verdicts?.[key],
        );
      });
      chain.born.sort(inTextOrder);
    }
    this.everyMention = [...this.keyed.values()].sort(inTextOrder);
    this.bySpan = new Map(this.everyMention.map((mention) => [spanKey(mention.start, mention.end), mention]));
    this.members = new Set(data.chains.flatMap((record) => record.members ?? []));
    for (const chain of this.chainsById.values()) this.link(chain);
    this.regroup(new Set(this.chainsById.values()));
  }

  /** The chain with an id, which is made if there is none. */
  chain(id, record = { id, name: "" }) {
    if (!this.chainsById.has(id)) {
      const number = this.numbers[id] ?? ++this.lastNumber;
      const given = record.attributes?.name === "given" ? record.name : null;
      const hue = (number * 137.508) % 360;
      this.chainsById.set(id, { id, record, side: this, number, hue, given, born: [], mentions: [] });
      this.freeId = Math.max(this.freeId, id + 1);
    }
    return this.chainsById.get(id);
  }

  mention(key, record, home) {
    const { start, end } = record;
    const words = this.doc.read(start, end);
    const pronoun = /^(US|IT)$/.test(words) ? undefined : PRONOUNS.get(words.toLowerCase());
    const mention = {
      key,
      record,
      side: this,
      start,
      end,
      words,
      pronoun,
      home,
      chain: home,
      checked: false,
    };
    this.keyed.set(key, mention);
    return Object.assign(mention, {
      vagueness: vaguenessOf(mention),
      parent: null,
      before: null,
      hanger: null,
    });
  }

  /** As in the decoder, a run of like pronouns hangs on the mention before it, and the rest on the first name. */
  link(chain) {
    chain.main = chain.born.find((mention) => !mention.vagueness) ?? chain.born[0];
    const isLike = (a, b) => a.person === b.person && a.gender === b.gender;
    chain.born.forEach((mention, place) => {
      const before = (mention.before = chain.born[place - 1] ?? null);
      const hangs = before && mention.pronoun && (!before.pronoun || isLike(before.pronoun, mention.pronoun));
      if (hangs) before.hanger = mention;
      mention.parent = hangs || inTextOrder(mention, chain.main) <= 0 ? before : chain.main;
    });
  }

  candidates(mention) {
    return (mention.record.candidates ?? []).map((each) => ({ ...each, other: this.mentionAt(each) }));
  }

  mentionAt({ start, end }) {
    return this.bySpan.get(spanKey(start, end));
  }

  /** The mention with a key. That of an added one is its span, and it is made, in no chain, if it is new. */
  obtain(key) {
    const known = this.keyed.get(key) ?? this.bySpan.get(key);
    if (known) return known;
    const [start, end] = key.split("-").map(Number);
    const mention = this.mention(key, { start, end, text: this.doc.slice(start, end) }, null);
    if (mention.pronoun) Object.assign(mention.record, { form: "pronoun" }, mention.pronoun);
    this.bySpan.set(key, mention);
    this.everyMention.splice(
      countWhile(this.everyMention, (m) => inTextOrder(m, mention) < 0),
      0,
      mention,
    );
    this.doc.place(mention);
    return mention;
  }

  /** Bring the lists up to date, after mentions have left or joined the `touched` chains. */
  regroup(touched) {
    this.mentions = this.everyMention.filter((mention) => mention.chain);
    for (const chain of touched) chain.mentions = [];
    for (const mention of this.mentions) if (touched.has(mention.chain)) mention.chain.mentions.push(mention);
    this.chains = [...this.chainsById.values()].filter((chain) => chain.mentions.length);
    for (const chain of touched) if (chain.mentions.length) this.describe(chain);
  }

  describe(chain) {
    const { mentions, born, record } = chain;
    chain.changed = mentions.length !== born.length || mentions.some((mention) => mention.home !== chain);
    chain.singleton = mentions.length === 1 && !record.members && !this.members.has(chain.id);
    const isOpen = !record.members && !chain.given && mentions.every((m) => m.record.form === "pronoun");
    for (const mention of mentions) mention.unresolved = isOpen && mention.record.person === 3;
    // A changed chain has the salience of its mentions' homes, in proportion.
    const share = ({ home }) => (home?.record.salience ?? 0) / (home?.born.length ?? 1);
    chain.salience = chain.changed
      ? mentions.reduce((sum, each) => sum + share(each), 0)
      : (record.salience ?? 0);
    chain.name =
      chain.given ?? (chain.changed || !record.name ? this.foundName(chain) : this.firstName(chain));
  }

  firstName(chain) {
    return chain.record.attributes?.name === "given" ? this.foundName(chain) : chain.record.name;
  }

  /** The name that a chain came with, unless the mentions that gave it have left or better ones have come. */
  foundName({ mentions, born, record }) {
    const least = mentions.reduce((rank, mention) => Math.min(rank, mention.vagueness), 2);
    const best = mentions.filter((mention) => mention.vagueness === least);
    if (record.name && record.attributes?.name !== "given") {
      const gives = (mention) => mention.words.includes(record.name);
      if (best.some(gives) || (least && !born.some(gives))) return record.name;
    }
    return least ? oneLine(best[0].words) : byFrequency(best.map((each) => withoutPossessive(each.words)))[0];
  }
}

class Doc {
  constructor(data) {
    const { text, score, singletons, stored = {}, verbatim, rewrites } = data;
    Object.assign(this, { text, score, singletons, stored, verbatim, words: stored.words ?? [] });
    // A character beyond U+FFFF is one in Python and two here.
    this.wide = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match, n) => match.index - n);
    this.length = text.length - this.wide.length;
    this.markup = (stored.blocks ?? []).flatMap((block) => block.marks ?? []);
    this.compared = data.sides.length > 1;
    this.rows = data.rows.map(([start, end, kind, speaker, page, wrapped]) => ({
      start,
      end,
      kind,
      speaker,
      page,
      wrapped,
      pieces: data.sides.map(() => []),
    }));
    const titles = this.compared ? ["Gold", "Predicted"] : [];
    this.sides = data.sides.map((side, n) => new Side(this, side, n, titles[n]));
    this.side = this.sides[0];
    this.colour();
    for (const side of this.sides) for (const mention of side.mentions) this.place(mention);
    this.mistakes = this.sides
      .flatMap((side) => side.mentions.filter((m) => m.verdict === "missing" || (side.index && isWrong(m))))
      .sort(inTextOrder);
    this.quotations = (stored.quotations ?? []).map((record, key) => ({
      key,
      record,
      start: record.start,
      end: record.end,
      isQuotation: true,
      checked: false,
      speaker: this.side.chainsById.get(record.speaker) ?? null,
    }));
    this.quotations.sort(inTextOrder);
    /** Pairs of mentions' keys, from corrections that say only that two are different. */
    this.apart = [];
    if (!this.compared) this.rewriter = new Rewriter(this, rewrites);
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

  /** Python's offset for one of JavaScript's. */
  offsetOf(unit) {
    let count = 0;
    while (this.wide[count] + count < unit) count++;
    return unit - count;
  }

  /** The text from `start` to `end`, with the `text` of each of `changes` in the place of its span. */
  changed(start, end, changes) {
    let text = "";
    for (const change of changes) {
      if (change.start >= start) text += this.slice(start, change.start) + (change.text ?? "");
      start = Math.max(start, Math.min(change.end, end));
    }
    return text + this.slice(start, end);
  }

  /** The words of a span on one line, without markup. */
  read(start, end) {
    return this.changed(start, end, overlapping(this.markup, start, end))
      .replace(/\s+/g, " ")
      .trim();
  }

  /** The number of the row that an offset lies in, or of the one before it. */
  rowAt(offset) {
    return Math.max(countWhile(this.rows, (row) => row.start <= offset) - 1, 0);
  }

  /** Give each row its part of a mention. The last part bears the number. */
  place(mention) {
    let piece;
    for (const [start, end] of mention.pieces ?? [[mention.start, mention.end]]) {
      const first = this.rowAt(start);
      for (let n = first; n < this.rows.length && (n === first || this.rows[n].start < end); n++) {
        const row = this.rows[n];
        const clamp = (offset) => Math.min(Math.max(offset, row.start), row.end);
        if (clamp(start) === clamp(end) && start < end) continue;
        piece = { start: clamp(start), end: clamp(end), mention };
        row.pieces[mention.side.index].push(piece);
      }
    }
    if (piece) piece.last = true;
  }

  /** Side by side, the mention in the other column that the scorer matched with this one. */
  partnerOf(mention) {
    return this.sides[1 - mention.side.index]?.keyed.get(mention.partner);
  }

  quotationOf(chosen) {
    return chosen?.isQuotation ? chosen : chosen && overlapping(this.quotations, chosen.start, chosen.end)[0];
  }
}

/** Those of `spans`, which are in order and apart, that touch the text from `start` to `end`. */
function overlapping(spans, start, end) {
  const first = countWhile(spans, (span) => span.start < start && span.end <= start);
  return spans.slice(
    first,
    countWhile(spans, (span) => span.start < end),
  );
}
