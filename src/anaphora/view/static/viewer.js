// The state of the page: which document is open, which switches are on, and what is chosen.

const SWITCHES = ["singletons", "unresolved", "speakers", "rewritten"];

class Viewer {
  constructor() {
    this.sources = [];
    this.switches = Object.fromEntries(SWITCHES.map((name) => [name, byId(name).checked]));
    this.text = new TextView(this);
    this.entities = new EntityList(this);
    this.editor = new Editor(this);
    this.review = new Review(this);
    this.files = new Files(this);
    for (const name of SWITCHES) on(name, "change", () => this.switched(name));
    on("documents", "change", (event) => this.open(event.target.selectedIndex));
    on("previous", "click", () => this.stepInChain(-1));
    on("next", "click", () => this.stepInChain(1));
    on("close", "click", () => this.dismiss());
    on("mistake", "click", () => this.stepInMistakes(1));
    on("last-mistake", "click", () => this.stepInMistakes(-1));
    on("drawer", "click", () => this.setDrawer(!byId("viewer").classList.contains("listing")));
    on("message", "click", () => notify(""));
    addEventListener("keydown", (event) => pressed(this, event));
  }

  load(sources, number = 0) {
    this.sources = sources;
    const many = sources.length > 1;
    const options = document.createDocumentFragment();
    sources.forEach(({ name }, n) => options.append(new Option(name || n + 1, n, false, n === number)));
    byId("documents").replaceChildren(options);
    byId("documents").hidden = !many;
    byId("name").textContent = many ? "" : (sources[0]?.name ?? "");
    byId("viewer").hidden = !sources.length;
    return sources.length ? this.open(number) : undefined;
  }

  async open(number) {
    const source = (this.wanted = this.sources[number]);
    let data = source.history ? null : source.data();
    if (data instanceof Promise) data = await data;
    if (source !== this.wanted) return;
    const history = source.history ?? historyOf(source, data);
    // A document with changes stays open, in case the browser has not kept them.
    if (this.source) this.source.history = this.history.changes.length ? this.history : null;
    const { doc } = history;
    if (!this.doc) this.turn("singletons", doc.singletons);
    Object.assign(this, { source, number, history, doc, chosen: null });
    byId("viewer").classList.toggle("compared", doc.compared);
    byId("speakers").parentElement.hidden = !doc.quotations.length;
    byId("mistake").disabled = byId("last-mistake").disabled = !doc.mistakes.length;
    this.review.stop();
    byId("picker").close();
    this.text.show(doc);
    this.entities.show(doc);
    this.showCounts();
    this.choose(null);
    if (history.made && data) notify(`${counted(history.made, "change")} from before, kept in this browser.`);
  }

  showCounts() {
    byId("summary").textContent = this.summary();
    byId("undo").disabled = !this.history.made;
    byId("redo").disabled = !this.history.undone;
    byId("again").hidden = !this.form;
    byId("again").disabled = !this.history.made;
  }

  summary() {
    const { compared, score, mistakes, side } = this.doc;
    if (compared) {
      const kinds = Object.entries(SIGNS).map(([kind, sign]) => {
        return `${mistakes.filter((mention) => mention.verdict === kind).length} ${kind} (${sign})`;
      });
      return [`CoNLL F1 ${(100 * score).toFixed(1)}`, ...kinds].join(" · ");
    }
    const singletons = side.chains.filter((chain) => chain.singleton).length;
    return [
      counted(side.chains.length - singletons, "chain"),
      counted(singletons, "singleton"),
      `${grouped(side.mentions.filter((mention) => mention.unresolved).length)}\u00a0unresolved`,
      ...(this.history.made ? [counted(this.history.made, "change")] : []),
    ].join(" · ");
  }

  isOn(name) {
    return this.switches[name];
  }

  turn(name, isOn) {
    return (this.switches[name] = byId(name).checked = isOn);
  }

  /** The chosen mention shows whatever the switches say, since a candidate or an anchor may be a singleton. */
  isShown(mention) {
    return Boolean(mention.chain) && (mention === this.chosen || this.isSwitchedOn(mention));
  }

  isSwitchedOn(mention) {
    if (mention.isQuotation) return this.isOn("speakers");
    if (mention.checked || !mention.chain || mention.chain.changed) return true;
    if (mention.unresolved && !this.doc.compared) return this.isOn("unresolved");
    return !mention.chain.singleton || this.isOn("singletons");
  }

  switched(name) {
    this.turn(name, byId(name).checked);
    if (this.chosen && !this.isSwitchedOn(this.chosen)) this.choose(null);
    this.text.redraw();
    this.entities.redraw();
  }

  /** Show a correction, with `chosen` in sight. */
  changed(chosen) {
    this.chosen = chosen?.chain || chosen?.isQuotation ? chosen : null;
    if (chosen?.isQuotation) this.turn("speakers", true);
    this.text.redraw();
    this.entities.redraw();
    this.showCounts();
    this.follow(this.chosen);
    if (chosen && !this.chosen) this.text.reveal((this.last = chosen));
  }

  /** `crossed` is the place of the mistake from which the user has come over to this column. */
  choose(chosen, crossed = -1) {
    const isHidden = (each) => each && !each.isQuotation && !this.isSwitchedOn(each);
    let changesMarks = chosen !== this.chosen && [this.chosen, chosen].some(isHidden);
    if (chosen?.isQuotation && !this.isOn("speakers")) changesMarks = this.turn("speakers", true);
    Object.assign(this, { chosen, crossed, last: null });
    this.showPanel();
    this.setDrawer(false);
    if (changesMarks) this.text.redraw();
    this.text.light();
    this.entities.light();
    if (!chosen) return;
    this.text.reveal(chosen);
    this.entities.reveal(chosen.chain);
  }

  showPanel() {
    const { chosen, doc } = this;
    const [heading, facts] = chosen ? new Details(this).of(chosen) : [[], ""];
    byId("heading").replaceChildren(...heading);
    byId("facts").replaceChildren(facts);
    byId("steps").hidden = byId("actions").hidden = !chosen;
    for (const name of ["move", "split", "merge", "rename", "remove"]) byId(name).hidden = !chosen?.chain;
    byId("split").disabled = chosen?.chain?.mentions.length < 2;
    byId("confirm").disabled = Boolean(chosen?.checked);
    byId("speaker").hidden = !doc.quotationOf(chosen);
    byId("viewer").classList.toggle("choosing", Boolean(chosen));
    byId("panel").scrollTop = 0;
    const mistake = this.placeInMistakes();
    const total = doc.mistakes.length;
    byId("mistakes").textContent =
      mistake < 0 ? counted(total, "mistake") : `${grouped(mistake + 1)} of ${grouped(total)}`;
    this.review.show();
  }

  /** Choose from a button that then disappears, so the keyboard needs somewhere to be. */
  follow(chosen) {
    this.choose(chosen);
    this.text.root.focus({ preventScroll: true });
  }

  dismiss() {
    this.review.stop();
    this.follow(null);
  }

  setDrawer(open) {
    const hadFocus = byId("entities").contains(document.activeElement);
    byId("viewer").classList.toggle("listing", open);
    byId("drawer").setAttribute("aria-expanded", open);
    if (hadFocus && !byId("entities").offsetParent) this.text.root.focus({ preventScroll: true });
  }

  /** Go to the next of `items`, round and round, from what is chosen or else from what is in sight. */
  step(items, direction, place = items.indexOf(this.chosen)) {
    if (!items.length) return;
    if (place < 0) {
      const start = (this.chosen ?? this.last)?.start ?? this.text.firstInSight();
      place = countWhile(items, (item) => item.start < start) - (direction > 0 ? 1 : 0);
    }
    this.choose(items.at((place + direction) % items.length));
  }

  stepInText(direction) {
    const side = this.chosen?.side ?? this.doc.side;
    this.step(
      side.mentions.filter((mention) => this.isShown(mention)),
      direction,
    );
  }

  stepInChain(direction) {
    if (this.chosen) this.step(this.chosen.chain?.mentions ?? this.doc.quotations, direction);
  }

  /** A mistake is the same one in whichever column it is looked at. */
  placeInMistakes() {
    const { chosen, doc, crossed } = this;
    if (!chosen || !doc.compared) return -1;
    if (crossed >= 0) return crossed;
    return doc.mistakes.findIndex((mistake) => mistake === chosen || mistake === doc.partnerOf(chosen));
  }

  stepInMistakes(direction) {
    this.step(this.doc.mistakes, direction, this.placeInMistakes());
  }

  /** To the same mention in the other column, or else to the nearest. */
  crossOver() {
    const { chosen, doc } = this;
    if (!chosen) return;
    const other = doc.sides[1 - chosen.side.index];
    const shown = other.mentions.filter((mention) => this.isShown(mention));
    const next = shown[countWhile(shown, (mention) => mention.start < chosen.start)] ?? shown.at(-1);
    const to = doc.partnerOf(chosen) ?? other.mentionAt(chosen) ?? next;
    if (to) this.choose(to, this.placeInMistakes());
  }
}
