// The state of the page: which document is open, which switches are on, and which mention is chosen.

const SWITCHES = ["singletons", "unresolved", "rewritten"];

class Viewer {
  constructor() {
    this.text = new TextView(this);
    this.entities = new EntityList(this);
    const on = (id, type, action) => byId(id).addEventListener(type, action);
    for (const name of SWITCHES) on(name, "change", () => this.switched());
    on("documents", "change", (event) => this.open(event.target.selectedIndex));
    on("previous", "click", () => this.stepInChain(-1));
    on("next", "click", () => this.stepInChain(1));
    on("close", "click", () => this.follow(null));
    on("mistake", "click", () => this.stepInMistakes(1));
    on("drawer", "click", () => this.setDrawer(!byId("viewer").classList.contains("listing")));
    on("viewer", "keydown", (event) => this.pressed(event));
  }

  /** Take the documents of a page. Each is parsed only when it is opened. */
  load(page) {
    this.sources = [...page.querySelectorAll("script[data-document]")];
    const many = this.sources.length > 1;
    const options = document.createDocumentFragment();
    this.sources.forEach((source, n) => options.append(new Option(source.dataset.document || n + 1)));
    byId("documents").replaceChildren(options);
    byId("documents").hidden = !many;
    byId("name").textContent = many ? "" : (this.sources[0]?.dataset.document ?? "");
    byId("viewer").hidden = !this.sources.length;
    if (this.sources.length) this.open(0);
  }

  open(number) {
    const doc = new Doc(JSON.parse(this.sources[number].textContent));
    if (!this.doc) byId("singletons").checked = doc.singletons;
    this.doc = doc;
    this.chosen = null;
    byId("viewer").classList.toggle("compared", doc.compared);
    byId("mistake").hidden = !doc.compared;
    byId("mistake").disabled = !doc.mistakes.length;
    for (const name of ["unresolved", "rewritten"]) byId(name).parentElement.hidden = doc.compared;
    byId("summary").textContent = this.summary();
    this.text.show(doc);
    this.entities.show(doc);
    this.choose(null);
  }

  summary() {
    const { compared, score, mistakes, sides } = this.doc;
    if (compared) {
      const kinds = Object.entries(SIGNS).map(([kind, sign]) => {
        return `${mistakes.filter((mention) => mention.verdict === kind).length} ${kind} (${sign})`;
      });
      return [`CoNLL F1 ${(100 * score).toFixed(1)}`, ...kinds].join(" · ");
    }
    const { chains, mentions } = sides[0];
    const singletons = chains.filter((chain) => chain.singleton).length;
    return [
      counted(chains.length - singletons, "chain"),
      counted(singletons, "singleton"),
      `${grouped(mentions.filter((mention) => mention.unresolved).length)}\u00a0unresolved`,
    ].join(" · ");
  }

  isOn(name) {
    return byId(name).checked;
  }

  /** The chosen mention shows whatever the switches say, since a candidate or an anchor may be a singleton. */
  isShown(mention) {
    return mention === this.chosen || this.isSwitchedOn(mention);
  }

  isSwitchedOn(mention) {
    if (mention.unresolved) return this.isOn("unresolved");
    return !mention.chain.singleton || this.isOn("singletons");
  }

  switched() {
    if (this.chosen && !this.isSwitchedOn(this.chosen)) this.choose(null);
    this.text.redraw();
    this.entities.redraw();
  }

  choose(mention) {
    const changesMarks = [this.chosen, mention].some((each) => each && !this.isSwitchedOn(each));
    this.chosen = mention;
    byId("details").replaceChildren(...(mention ? details(this, mention) : []));
    byId("steps").hidden = !mention;
    byId("viewer").classList.toggle("choosing", Boolean(mention));
    byId("panel").scrollTop = 0;
    this.setDrawer(false);
    if (changesMarks) this.text.redraw();
    this.text.light();
    this.entities.light();
    if (!mention) return;
    this.text.reveal(mention);
    this.entities.reveal(mention.chain);
  }

  /** Choose from a button that then disappears, so the keyboard needs somewhere to be. */
  follow(mention) {
    this.choose(mention);
    this.text.root.focus({ preventScroll: true });
  }

  setDrawer(open) {
    const hadFocus = byId("entities").contains(document.activeElement);
    byId("viewer").classList.toggle("listing", open);
    byId("drawer").setAttribute("aria-expanded", open);
    if (hadFocus && !byId("entities").offsetParent) this.text.root.focus({ preventScroll: true });
  }

  /** Go to the next of `mentions`, round and round, from the chosen one or else from what is in sight. */
  step(mentions, direction) {
    if (!mentions.length) return;
    let place = mentions.indexOf(this.chosen);
    if (place < 0) {
      const start = this.chosen?.start ?? this.text.firstInSight();
      place = countWhile(mentions, (mention) => mention.start < start) - (direction > 0 ? 1 : 0);
    }
    this.choose(mentions.at((place + direction) % mentions.length));
  }

  stepInText(direction) {
    const side = this.chosen?.chain.side ?? this.doc.sides[0];
    this.step(side.mentions.filter((mention) => this.isShown(mention)), direction);
  }

  stepInChain(direction) {
    if (this.chosen) this.step(this.chosen.chain.mentions, direction);
  }

  stepInMistakes(direction) {
    this.step(this.doc.mistakes, direction);
  }

  crossOver() {
    const other = this.chosen && this.doc.sides[1 - this.chosen.chain.side.index];
    if (!other) return;
    const same = other.mentionAt(this.chosen.start, this.chosen.end);
    if (same) this.choose(same);
    else this.step(other.mentions.filter((mention) => this.isShown(mention)), 1);
  }

  pressed(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, #filter")) return;
    const direction = event.shiftKey ? -1 : 1;
    const action = {
      arrowright: () => this.stepInText(1),
      arrowleft: () => this.stepInText(-1),
      n: () => this.stepInChain(1),
      p: () => this.stepInChain(-1),
      m: () => this.stepInMistakes(direction),
      o: () => this.crossOver(),
      escape: () => this.follow(null),
    }[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    const wasInDetails = byId("details").contains(event.target);
    action();
    if (wasInDetails) this.text.root.focus({ preventScroll: true });
  }
}
