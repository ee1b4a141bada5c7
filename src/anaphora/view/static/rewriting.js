// The rewritten text, kept true to the corrections. A pronoun has the edits that `rewrite` gave it for as long
// as the mentions behind its name stay where they were. After that, its entity's present name goes into the
// blank that view/_rewrites.py left; and where no name is safe, the pronoun stays.

class Rewriter {
  constructor(doc, { named, blanks, blank, threshold }) {
    Object.assign(this, { doc, blank: new RegExp(blank, "i"), threshold, lenders: new Map() });
    const keyed = (rows) =>
      new Map(
        rows.map(([key, spans, edits]) => [
          doc.side.keyed.get(key),
          { spans, edits: edits.map(([start, end, text]) => ({ start, end, text })) },
        ]),
      );
    [this.named, this.blanks] = [keyed(named), keyed(blanks)];
    this.pronouns = [...new Set([...this.named.keys(), ...this.blanks.keys()])].sort(inTextOrder);
    this.forget();
  }

  /** After a correction. */
  forget() {
    Object.assign(this, { current: null, labels: new Map(), trusted: new Set() });
  }

  /** The edits of the whole text, in order and apart. */
  get edits() {
    let end = 0;
    this.current ??= this.pronouns
      .flatMap((mention) => this.editsOf(mention))
      .sort(inTextOrder)
      .filter((edit) => edit.start >= end && (end = edit.end));
    return this.current;
  }

  get text() {
    return this.doc.changed(0, this.doc.length, this.edits);
  }

  editsOf(mention) {
    const { chain, home, parent, record } = mention;
    if (!chain) return [];
    const isSure = (record.confidence ?? 1) >= this.threshold;
    const follows = isSure && parent?.chain === chain && (parent.checked || this.trusted.has(parent));
    if (mention.checked || follows) this.trusted.add(mention);
    if (this.holds(mention, 0)) return this.named.get(mention).edits;
    const isKnown =
      this.named.has(mention) || this.trusted.has(mention) || (isSure && this.isNewlyNamed(chain));
    // The verbs in a blank for "they" agree with the entity that it came in.
    const agrees = mention.pronoun?.number === "singular" || chain.record.number === home.record.number;
    const label = isKnown && agrees && this.blanks.has(mention) && this.label(chain);
    return label ? this.blanks.get(mention).edits.map((edit) => this.filled(edit, label, chain)) : [];
  }

  /** Whether pronouns that had no referent have been given a name. */
  isNewlyNamed({ given, record, main }) {
    return Boolean(given && given !== record.name && main?.pronoun);
  }

  /** Whether the name that `rewrite` gave a pronoun is still right. */
  holds(mention, depth) {
    const spans = this.named.get(mention)?.spans;
    const isAsItWas = (chain) => chain?.mentions.length && chain.name === (chain.record.name || chain.name);
    const isAtHome = (each) => each.chain === each.home && isAsItWas(each.home);
    if (!spans || !isAtHome(mention)) return false;
    if (mention.home.record.members?.some((id) => !isAsItWas(mention.side.chainsById.get(id)))) return false;
    return spans.every((span) =>
      this.lendersOf(span, mention.home).every(
        (each) => isAtHome(each) && (!this.named.has(each) || depth > 2 || this.holds(each, depth + 1)),
      ),
    );
  }

  /** The mentions that a name's words come from: the entity's own, and the pronouns in it. */
  lendersOf([start, end], home) {
    const key = `${home.id} ${start} ${end}`;
    if (!this.lenders.has(key)) {
      const isOwn = (each) => each.home === home || home.record.members?.includes(each.home.id);
      const near = this.doc.rows[this.doc.rowAt(start)].pieces[0].map((piece) => piece.mention);
      const inName = near.filter((each) => each.home && each.start < end && start < each.end);
      this.lenders.set(
        key,
        inName.filter((each) => each.pronoun || isOwn(each)),
      );
    }
    return this.lenders.get(key);
  }

  /** What to call an entity in mid-sentence: its name, or a short description that leans on no pronoun. */
  label(chain) {
    if (!this.labels.has(chain)) {
      const { name, given, mentions } = chain;
      const words = name.split(" ");
      const isName = given || mentions.some((each) => !each.vagueness && each.words.includes(name));
      const isPlain = words.length <= 6 && !words.some((word) => PRONOUNS.has(word.toLowerCase()));
      const article = isName ? /^an? / : /^(an?|the) /i;
      const isDefinite = !given && isPlain && article.test(name);
      this.labels.set(
        chain,
        isDefinite ? this.escaped(name.replace(article, "the ")) : isName && this.escaped(name),
      );
    }
    return this.labels.get(chain);
  }

  /** A name that the document's markup will read as text. */
  escaped(name) {
    const { markup } = this.doc.stored;
    if (markup === "markdown") return name.replace(/[\\`*_[\]<|~&#]|^[>+-]/g, "\\$&");
    if (markup === "srt") return name.replace(/[<>{}]/g, (mark) => "‹›()"["<>{}".indexOf(mark)]);
    return markup
      ? name.replace(/[&<>]/g, (mark) => `&${{ "&": "amp", "<": "lt", ">": "gt" }[mark]};`)
      : name;
  }

  /** The blank has the capitals that its place asks for. */
  filled(edit, label, { record }) {
    const text = edit.text.replace(this.blank, (blank) => {
      if (blank === blank.toUpperCase()) return label.toUpperCase();
      return blank === blank.toLowerCase() ? label : label.replace(/^the /, "The ");
    });
    return { ...edit, text: record.number === "plural" ? text.replace(/(?<=s['’])s$/i, "") : text };
  }
}
