// The queue of doubtful decisions. The first is the one whose error would be expected to cost most mentions.

const SURE = 0.9;

function doubts(doc) {
  // Taken from the end, so that a mention's pronouns have been counted before it.
  const reach = new Map();
  for (const mention of doc.side.mentions.toReversed())
    reach.set(mention, 1 + (reach.get(hangerOf(mention)) ?? 0));
  for (const quotation of doc.quotations) {
    const inside = ({ start }) => countWhile(doc.side.mentions, (mention) => mention.start < start);
    const mentions = doc.side.mentions.slice(inside(quotation), inside({ start: quotation.end }));
    reach.set(quotation, 1 + mentions.filter((mention) => mention.pronoun?.person < 3).length);
  }
  const isOpen = (each) =>
    !each.checked &&
    each.record.confidence < SURE &&
    (each.isQuotation || (each.chain === each.home && (each.unresolved || !each.chain.singleton)));
  return [...reach]
    .filter(([each]) => isOpen(each))
    .map(([item, count]) => weighed(item, count))
    .sort((a, b) => b.cost - a.cost || inTextOrder(a.item, b.item));
}

function weighed(item, count) {
  const { record, chain } = item;
  const cost = (1 - record.confidence) * count;
  if (item !== chain?.mentions[0] || !record.candidates) return { item, count, cost };
  // If a first mention is not new after all, its whole entity is another.
  const isOld = Math.min(
    record.candidates.reduce((sum, each) => sum + each.probability, 0),
    1 - record.confidence,
  );
  return { item, count: chain.mentions.length, cost: cost + isOld * (chain.mentions.length - count) };
}

class Review {
  constructor(viewer) {
    this.viewer = viewer;
    on("review", "click", () => (this.queue ? this.stop() : this.step(1)));
    on("skip", "click", () => this.step(1));
    on("back", "click", () => this.step(-1));
  }

  /** The order is fixed when the walk starts, so that a correction does not shuffle what is left. */
  step(direction) {
    if (!this.queue) Object.assign(this, { queue: doubts(this.viewer.doc), place: -1 });
    if (!this.queue.length) {
      notify("Nothing is left in doubt.");
      return this.stop();
    }
    const next = this.advance(direction);
    if (next) this.viewer.follow(next);
    else if (direction > 0) notify("That was the last one.");
  }

  /** Forwards, what has been settled meanwhile is passed over. */
  advance(direction) {
    for (let place = this.place + direction; this.queue[place]; place += direction) {
      const { item } = this.queue[place];
      const isSettled = item.checked || item.chain !== item.home;
      if (item.chain !== null && !(isSettled && direction > 0)) {
        this.place = place;
        return item;
      }
    }
    if (direction > 0) this.stop();
  }

  /** What to show after a change: the next doubt, if the change has settled this one. */
  after(change) {
    const item = this.queue?.[this.place]?.item;
    if (!item || item !== this.viewer.chosen || (!change.mentions?.length && !change.speakers?.length))
      return;
    return this.advance(1);
  }

  stop() {
    this.queue = null;
    this.show();
  }

  show() {
    const { chosen } = this.viewer;
    const place = this.queue?.findIndex(({ item }) => item === chosen) ?? -1;
    if (place >= 0) this.place = place;
    byId("review").setAttribute("aria-pressed", Boolean(this.queue));
    byId("reviewing").hidden = !this.queue;
    if (!this.queue) return;
    const count = `${grouped(this.place + 1)} of ${grouped(this.queue.length)}`;
    byId("doubt").textContent =
      place < 0
        ? `Review: at ${count}`
        : `Doubt ${count}: affects ${counted(this.queue[place].count, "mention")}`;
    byId("back").disabled = this.place < 1;
  }
}
