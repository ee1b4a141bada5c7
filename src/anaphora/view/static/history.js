// Making, undoing and keeping changes. A change is plain data, so that it can be stored:
//
//   mentions: [[key, chain's id or null, checked]]     names: [[chain's id, name or null]]
//   speakers: [[key, chain's id or null, checked]]     apart: the new `Doc.apart`
//   label: what it did, in words                       at, quotation: the key of a mention or a quotation to show

/** Make a change, and return the one that takes it back. */
function perform(doc, { mentions = [], names = [], speakers = [], apart = doc.apart }) {
  const { side } = doc;
  const chainOf = (id) => (id === null ? null : side.chain(id));
  const back = { mentions: [], names: [], speakers: [], apart: doc.apart };
  const touched = new Set();
  for (const [key, id, checked] of mentions) {
    const [mention, chain] = [side.obtain(key), chainOf(id)];
    back.mentions.push([key, mention.chain?.id ?? null, mention.checked]);
    if (mention.chain && mention.chain !== chain) mention.chain.heir = chain;
    touched.add(mention.chain).add(chain);
    Object.assign(mention, { chain, checked });
  }
  for (const [id, name] of names) {
    back.names.push([id, chainOf(id).given]);
    touched.add(Object.assign(chainOf(id), { given: name }));
  }
  const quotations = new Map(speakers.length ? doc.quotations.map((each) => [each.key, each]) : []);
  for (const [key, id, checked] of speakers) {
    const quotation = quotations.get(key);
    back.speakers.push([key, quotation.speaker?.id ?? null, quotation.checked]);
    Object.assign(quotation, { speaker: chainOf(id), checked });
  }
  doc.apart = apart;
  touched.delete(null);
  side.regroup(touched);
  doc.rewriter.forget();
  return back;
}

/** A document's changes. They are kept in the browser, under a key that stands for the result that they fit. */
class History {
  constructor(doc, key) {
    Object.assign(this, { doc, key, changes: [], backs: [] });
    const kept = recall(key);
    if (kept?.format !== 1) return;
    this.changes = kept.changes;
    while (this.backs.length < kept.made) this.advance();
  }

  get made() {
    return this.backs.length;
  }

  get undone() {
    return this.changes.length - this.made;
  }

  advance() {
    const change = this.changes[this.made];
    this.backs.push(perform(this.doc, change));
    return change;
  }

  make(change) {
    this.changes.splice(this.made, Infinity, change);
    return this.redo();
  }

  redo() {
    return this.keep(this.advance());
  }

  undo() {
    perform(this.doc, this.backs.pop());
    return this.keep(this.changes[this.made]);
  }

  /** Undo everything, and keep nothing. Until the page is left, it can all be redone. */
  discard() {
    while (this.made) perform(this.doc, this.backs.pop());
    this.keep();
  }

  keep(change) {
    const kept = this.made ? { format: 1, changes: this.changes, made: this.made } : null;
    this.isAtRisk = !remember(this.key, kept) && this.made > 0;
    return change;
  }
}
