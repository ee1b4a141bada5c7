// The commands that correct: each asks what it needs to know, and hands a change to the history.

const ANSWERS_AT_ONCE = 40;

class Editor {
  constructor(viewer) {
    this.viewer = viewer;
    this.picker = new Picker();
    for (const name of [
      "move",
      "split",
      "merge",
      "rename",
      "remove",
      "speaker",
      "confirm",
      "undo",
      "redo",
      "add",
    ]) {
      on(name, "click", () => this[name]());
    }
    // A tap on a button may clear the selection before its click.
    on("add", "pointerdown", () => (this.selected = selectedSpan(viewer.doc)));
    addEventListener("beforeunload", (event) => viewer.history?.isAtRisk && event.preventDefault());
  }

  get mention() {
    const { chosen } = this.viewer;
    return chosen?.chain ? chosen : null;
  }

  make(change) {
    const { viewer } = this;
    viewer.history.make(change);
    this.show(change, change.label, viewer.review.after(change));
  }

  undo() {
    if (!this.viewer.history.made) return;
    const change = this.viewer.history.undo();
    this.show(change, `Undone: ${change.label}`);
  }

  redo() {
    if (!this.viewer.history.undone) return;
    const change = this.viewer.history.redo();
    this.show(change, `Redone: ${change.label}`);
  }

  show({ at, quotation }, message, next) {
    const { doc, history, chosen } = this.viewer;
    const own = doc.side.keyed.get(at) ?? doc.quotations.find(({ key }) => key === quotation);
    this.viewer.changed(next ?? own ?? chosen);
    notify(history.isAtRisk ? `${message}. This browser cannot keep it, so save before you leave.` : message);
  }

  /** Buttons for the entities that fit what was typed. With nothing typed, the likely and the near come first. */
  entities(typed, place, choose) {
    const { side } = this.viewer.doc;
    const before = countWhile(side.mentions, (mention) => mention.start < place.start);
    const near = [
      ...side.mentions.slice(Math.max(before - 30, 0), before).reverse(),
      ...side.mentions.slice(before, before + 10),
    ];
    const weighed = place.record ? side.candidates(place).map(({ other }) => other?.chain) : [];
    const chains = [...side.chains].sort((a, b) => b.mentions.length - a.mentions.length);
    const nearby = near.map((mention) => mention.chain).sort((a, b) => a.singleton - b.singleton);
    const isApt = (chain) => !place.isQuotation || (chain.record.entity_type ?? "person") === "person";
    const found = typed ? search(chains, typed) : new Set([...weighed, ...nearby.filter(isApt), ...chains]);
    return [...found]
      .filter((chain) => chain && (typed || chain !== place.chain))
      .slice(0, ANSWERS_AT_ONCE)
      .map((chain) => [
        () => choose(chain),
        badge(chain),
        isolated(chain.name),
        element("span", "count", chain === place.chain ? "as it is" : grouped(chain.mentions.length)),
      ]);
  }

  /** What was typed, and found nothing, is the new entity's name. */
  newEntity(typed, makeChange) {
    const names = typed ? [[this.viewer.doc.side.freeId, oneLine(typed)]] : [];
    return [
      () => this.make({ ...makeChange(), names }),
      `A new entity${typed && `, called ${cited(typed)}`}`,
    ];
  }

  /** Moving, splitting and merging differ only in what goes along, and in which answer comes first. */
  move(preferred = [], verb = "Move") {
    const { mention } = this;
    if (!mention) return;
    const all = scopes(mention);
    const scope = preferred.map((name) => all.find((each) => each.name === name)).find(Boolean);
    const answers = (typed, scope) => {
      const choose = (chain) =>
        this.make(chain === mention.chain ? confirming(mention) : moving(mention, scope, chain));
      const others = this.entities(typed, mention, choose);
      const isWhole = scope.name === "all" || scope.chosen.length === mention.chain.mentions.length;
      const fresh = isWhole ? [] : [this.newEntity(typed, () => moving(mention, scope, null))];
      if (typed) return [...others, ...fresh];
      return verb === "Split" ? [...fresh, ...others] : [...others.slice(0, 3), ...fresh, ...others.slice(3)];
    };
    const title =
      verb === "Merge"
        ? `Merge ${cited(mention.chain.name)} into`
        : `${verb} ${cited(mention.words)} ${verb === "Split" ? "off into" : "to"}`;
    this.picker.ask({ title, hint: "Find an entity", answers, scopes: all, scope });
  }

  split() {
    const { mention } = this;
    if (!mention || mention.chain.mentions.length < 2) return;
    const isOtherName = !mention.pronoun && withoutPossessive(mention.words) !== mention.chain.name;
    this.move(isOtherName ? ["alike", "hanging", "one"] : ["later"], "Split");
  }

  merge() {
    this.move(["all"], "Merge");
  }

  useCandidate(place) {
    const { mention } = this;
    const chain = mention?.side.candidates(mention)[place]?.other?.chain;
    if (!chain) return;
    // To say that an entity's first mention is not new is to say that the entity is not.
    const scope = scopes(mention).at(mention === mention.chain.mentions[0] ? -1 : 0);
    this.make(chain === mention.chain ? confirming(mention) : moving(mention, scope, chain));
  }

  rename() {
    const { mention } = this;
    if (!mention) return;
    const { chain } = mention;
    const to = (name) => () => this.make(renaming(mention, name));
    const names = byFrequency(
      chain.mentions.filter((each) => !each.vagueness).map((each) => withoutPossessive(each.words)),
    );
    const answers = (typed) => [
      ...(typed ? [[to(oneLine(typed)), `Call it ${cited(typed)}`]] : []),
      ...(chain.given ? [[to(null), "Take its name from the text again"]] : []),
      ...names
        .filter((name) => name !== typed)
        .slice(0, ANSWERS_AT_ONCE)
        .map((name) => [to(name), isolated(name)]),
    ];
    this.picker.ask({
      title: `Rename ${cited(chain.name)}`,
      hint: "A name",
      typed: chain.name,
      answers,
      mustType: true,
    });
  }

  remove() {
    const { mention } = this;
    if (!mention) return;
    const { stored, words } = this.viewer.doc;
    const isLabel = ({ label_name: span }) =>
      span && words[span[0]].start === mention.start && words[span[1] - 1].end === mention.end;
    if (stored.sentences?.some(isLabel)) notify("A speaker's label is always a mention. It can be moved.");
    else this.make(removing(mention));
  }

  confirm() {
    const { chosen, doc } = this.viewer;
    if (chosen)
      this.make(chosen.isQuotation ? attributing(doc, chosen, living(chosen.speaker)) : confirming(chosen));
  }

  speaker() {
    const { doc, chosen } = this.viewer;
    const quotation = doc.quotationOf(chosen);
    if (!quotation) return;
    const choose = (chain) => this.make(attributing(doc, quotation, chain));
    const answers = (typed) => {
      const people = this.entities(typed, quotation, choose);
      return people.toSpliced(typed ? people.length : 3, 0, [() => choose(null), "Nobody, or not known"]);
    };
    const title = `Who says ${cited(doc.read(quotation.start, quotation.end).replace(/^\p{P}|\p{P}$/gu, ""))}?`;
    this.picker.ask({ title, hint: "Find an entity", answers });
  }

  /** The selected words, or else those that the user goes on to type. */
  add() {
    const { doc, chosen, text } = this.viewer;
    const span = selectedSpan(doc) ?? this.selected;
    this.selected = null;
    if (span) return this.addSpan(span);
    const from = doc.rows[doc.rowAt(chosen?.start ?? text.firstInSight())]?.start ?? 0;
    const inContext = ({ start, end }) => {
      const [before, after] = [doc.slice(Math.max(start - 20, 0), start), doc.slice(end, end + 40)];
      return element(
        "bdi",
        "",
        `${start > 20 ? "…" : ""}${before}`,
        element("b", "", doc.slice(start, end)),
        after,
      );
    };
    const answers = (typed) =>
      (typed ? occurrences(doc, typed, from, ANSWERS_AT_ONCE) : []).map((each) => [
        () => this.addSpan(each),
        inContext(each),
      ]);
    this.picker.ask({
      title: "Add a mention",
      hint: "Type its words, or select them first",
      answers,
      mustType: true,
    });
  }

  addSpan({ start, end }) {
    const old = this.mention;
    const mention = this.viewer.doc.side.obtain(spanKey(start, end));
    getSelection().removeAllRanges();
    if (mention.chain) {
      this.viewer.follow(mention);
      return this.move();
    }
    const choose = (chain) => this.make(adding(mention, chain));
    const borders = old && old.start < end && start < old.end;
    const instead = borders
      ? [[() => this.make(rebordering(old, mention)), `In place of ${cited(old.words)}`]]
      : [];
    const answers = (typed) => {
      const [others, fresh] = [
        this.entities(typed, mention, choose),
        this.newEntity(typed, () => adding(mention, null)),
      ];
      return typed ? [...others, fresh] : [...instead, fresh, ...others];
    };
    this.picker.ask({ title: `Add ${cited(mention.words)} to`, hint: "Find an entity", answers });
  }
}
