// The text with its marks. A row is plain until its section comes near the screen, so that a novel opens at once.
// A plain row has the same words as a drawn one, so the browser's own search and copy work on the whole text.

const SECTION_LENGTH = 4000;
const AFTER_RIGHT_TO_LEFT = new RegExp(
  `(?<=${RIGHT_TO_LEFT.source}\\p{M}*)[ ,.:;](?![^\\p{L}]*${RIGHT_TO_LEFT.source})`,
  "gu",
);
const SIGNS = { missing: "−", extra: "+", misplaced: "≠" };

const editsKey = (stretches) => stretches.reduce((key, { start, text }) => `${key}${start} ${text}\n`, "");

function markLabel({ checked, verdict, unresolved, chain }) {
  const sign = checked ? "✓" : (SIGNS[verdict] ?? "");
  if (unresolved && !sign) return chain.singleton ? "?" : `${chain.number}?`;
  return chain.number + sign;
}

const voiceLabel = ({ speaker, checked }) => oneLine(living(speaker)?.name ?? "?") + (checked ? " ✓" : "");

class TextView {
  constructor(viewer) {
    this.viewer = viewer;
    this.root = byId("text");
    this.mentionOf = new WeakMap();
    this.root.addEventListener("click", (event) => this.clicked(event));
    addEventListener("beforeprint", () => this.rows?.forEach((_, number) => this.draw(number)));
  }

  show(doc) {
    Object.assign(this, { doc, near: new Set(), shown: [] });
    this.observer?.disconnect();
    this.observer = new IntersectionObserver((entries) => this.moved(entries), {
      root: this.root,
      rootMargin: "100% 0px",
    });
    const content = document.createDocumentFragment();
    if (doc.compared) {
      content.append(element("div", "row titles", ...doc.sides.map((side) => element("p", "", side.title))));
    }
    this.sections = [];
    this.rows = doc.rows.map((row, number) => {
      let section = this.sections.at(-1);
      if (!section || section.lines * 70 > SECTION_LENGTH) {
        section = { node: content.appendChild(element("section", "")), numbers: [], lines: 0 };
        section.node.dataset.section = this.sections.push(section) - 1;
        this.observer.observe(section.node);
      }
      const node = element("div", "row", ...doc.sides.map(() => this.cell(row)));
      node.dataset.row = number;
      if (row.page && !doc.compared) node.dataset.page = row.page;
      section.numbers.push(number);
      section.node.style.setProperty(
        "--lines",
        (section.lines += Math.ceil((row.end - row.start) / 70) + 0.3),
      );
      return section.node.appendChild(node);
    });
    if (!this.rows.length) content.append(element("p", "notice", "The text is empty."));
    else this.near.add(this.sections[0]);
    this.redraw();
    this.root.replaceChildren(content);
    this.root.scrollTop = 0;
  }

  cell(row) {
    const cell = element("p", `${row.kind}${row.wrapped ? " wrapped" : ""}`);
    cell.dir = directionOf(this.doc.slice(row.start, row.end));
    if (row.speaker) cell.dataset.speaker = oneLine(row.speaker);
    return cell;
  }

  moved(entries) {
    for (const { target, isIntersecting } of entries) {
      const section = this.sections[target.dataset.section];
      if (isIntersecting) this.bringNear(section);
      else this.near.delete(section);
    }
  }

  bringNear(section) {
    if (!section || this.near.has(section)) return;
    this.near.add(section);
    for (const number of section.numbers) this.draw(number);
  }

  /** After a switch or a correction. Only the rows that would come out otherwise are touched. */
  redraw() {
    for (const section of this.sections) {
      for (const number of section.numbers) this[this.near.has(section) ? "draw" : "flatten"](number);
    }
  }

  flatten(number) {
    const { start, end } = this.doc.rows[number];
    const stretches = this.stretches(start, end);
    const shown = editsKey(stretches);
    if (shown === this.shown[number]) return;
    this.shown[number] = shown;
    const text = this.doc.changed(
      start,
      end,
      stretches.filter((each) => !each.isShown),
    );
    for (const cell of this.rows[number].children) cell.textContent = text;
  }

  draw(number) {
    const { start, end, pieces } = this.doc.rows[number];
    const quotations = this.viewer.isOn("speakers") ? overlapping(this.doc.quotations, start, end) : [];
    const voices = quotations
      .filter((quotation) => quotation.start >= start)
      .map((quotation) => ({ start: quotation.start, end: quotation.start, quotation }));
    const sides = pieces.map((own) => own.filter((piece) => this.viewer.isShown(piece.mention)));
    const shown = JSON.stringify([
      editsKey(this.stretches(start, end)),
      quotations.map((quotation) => [voiceLabel(quotation), living(quotation.speaker)?.number]),
      sides
        .flat()
        .map(({ mention }) => [
          mention.key,
          mention.chain.number,
          mention.chain.singleton,
          markLabel(mention),
        ]),
    ]);
    if (shown === this.shown[number]) return;
    this.shown[number] = shown;
    sides.forEach((own, side) => {
      const cell = this.rows[number].children[side];
      cell.replaceChildren();
      this.fill(cell, { start, end }, [...voices, ...own]);
    });
    this.light(this.rows[number]);
  }

  /** Nest the marks. One that crosses the end of another is cut there, and goes on outside it. */
  fill(cell, row, pieces) {
    const stretches = [...this.stretches(row.start, row.end), ...this.turns(row, cell.dir)].sort(inTextOrder);
    const waiting = [...pieces].sort(inTextOrder);
    const open = [{ node: cell, end: row.end }];
    let position = row.start;
    const writeUpTo = (offset) => {
      this.write(open.at(-1).node, position, offset, stretches);
      position = offset;
    };
    const closeUpTo = (offset) => {
      while (open.length > 1 && open.at(-1).end <= offset) {
        writeUpTo(open.at(-1).end);
        const { node, mention, last } = open.pop();
        if (last) node.dataset.label = markLabel(mention);
        // A mark stands a little taller than the ones inside it.
        const height = Number(node.dataset.height ?? 0) + 1;
        const outer = open.at(-1).node.dataset;
        outer.height = Math.min(Math.max(Number(outer.height ?? 0), height), 3);
      }
    };
    while (waiting.length) {
      let piece = waiting.shift();
      closeUpTo(piece.start);
      writeUpTo(piece.start);
      const limit = open.at(-1).end;
      if (piece.end > limit) {
        const rest = { ...piece, start: limit };
        waiting.splice(
          countWhile(waiting, (other) => inTextOrder(other, rest) < 0),
          0,
          rest,
        );
        piece = { ...piece, end: limit, last: false };
      }
      const { node } = open.at(-1);
      if (piece.quotation) node.append(this.voice(piece.quotation));
      else open.push({ ...piece, node: node.appendChild(this.mark(piece.mention)) });
    }
    closeUpTo(row.end);
    writeUpTo(row.end);
  }

  /** What is not written as it stands: the new names, and markup, which is faint, or in HTML left out. */
  stretches(start, end) {
    const { markup, rewriter, stored } = this.doc;
    const marks = overlapping(markup, start, end).map((mark) => ({
      ...mark,
      kind: "markup",
      isShown: stored.markup !== "html",
    }));
    const edits = rewriter && this.viewer.isOn("rewritten") ? overlapping(rewriter.edits, start, end) : [];
    return marks.length ? [...marks, ...edits].sort(inTextOrder) : edits;
  }

  /** Where English goes on after an Arabic or Hebrew name, which would draw the next comma and number to its left. */
  turns({ start, end }, direction) {
    const text = this.doc.slice(start, end);
    if (direction !== "ltr" || !RIGHT_TO_LEFT.test(text)) return [];
    return [...text.matchAll(AFTER_RIGHT_TO_LEFT)]
      .map((match) => start + [...text.slice(0, match.index)].length)
      .filter((offset) => !overlapping(this.doc.markup, offset, offset + 1).length)
      .map((offset) => ({ start: offset, end: offset + 1, kind: "turn", isShown: true }));
  }

  write(node, start, end, stretches) {
    if (start === end) return;
    for (const stretch of overlapping(stretches, start, end)) {
      const [from, to] = [Math.max(stretch.start, start), Math.min(stretch.end, end)];
      const text = stretch.isShown
        ? this.doc.slice(from, to)
        : (stretch.start >= start && stretch.text) || "";
      const made = stretch.kind
        ? element("span", stretch.isShown ? stretch.kind : "", text)
        : element("ins", "", text);
      if (!stretch.kind) made.title = `was: ${this.doc.slice(stretch.start, stretch.end)}`;
      made.dataset.length = to - from;
      node.append(this.doc.slice(start, from), made);
      start = to;
    }
    node.append(this.doc.slice(start, end));
  }

  mark(mention) {
    const node = coloured(element("mark", ""), mention.chain);
    node.classList.toggle("singleton", Boolean(mention.chain.singleton));
    node.classList.toggle("unresolved", Boolean(mention.unresolved));
    node.classList.toggle("zero", mention.start === mention.end);
    node.classList.toggle("checked", mention.checked);
    if (isWrong(mention)) node.classList.add("wrong", mention.verdict);
    this.mentionOf.set(node, mention);
    return node;
  }

  /** The speaker's name before a quotation. It is no text, so it is not copied. */
  voice(quotation) {
    const speaker = living(quotation.speaker);
    const node = element("span", speaker ? "voice" : "voice nobody");
    node.dataset.label = voiceLabel(quotation);
    this.mentionOf.set(node, quotation);
    return speaker ? coloured(node, speaker) : node;
  }

  light(scope = this.root) {
    const chosen = this.viewer.chosen;
    const number = (chosen?.chain ?? living(chosen?.speaker))?.number;
    this.root.classList.toggle("choosing", Boolean(chosen));
    for (const node of scope.querySelectorAll("mark, .voice")) {
      const mention = this.mentionOf.get(node);
      node.classList.toggle("lit", Boolean(mention.chain) && mention.chain.number === number);
      node.classList.toggle("chosen", mention === chosen);
    }
  }

  /** Scroll to what is chosen, unless it is in sight. */
  reveal({ start }) {
    const number = this.doc.rowAt(start);
    for (const other of [number - 3, number, number + 3]) {
      this.bringNear(this.sections[this.rows[other]?.parentNode.dataset.section]);
    }
    const node = this.root.querySelector(".chosen") ?? this.rows[number];
    if (!node) return;
    const [box, frame] = [node.getBoundingClientRect(), this.root.getBoundingClientRect()];
    if (box.top >= frame.top + 40 && box.bottom <= frame.bottom - 8) return;
    // Not scrollIntoView, which would also move a notebook that the page is part of.
    this.root.scrollTop += box.top - frame.top - frame.height / 3;
  }

  /** Where in the text the top of the screen is. */
  firstInSight() {
    const top = this.root.getBoundingClientRect().top;
    const isAbove = (node) => node.getBoundingClientRect().bottom <= top;
    const section = this.sections[countWhile(this.sections, ({ node }) => isAbove(node))];
    return this.doc.rows[section?.numbers.find((number) => !isAbove(this.rows[number]))]?.start ?? 0;
  }

  /** A click on the chosen mention chooses the one around it. */
  clicked(event) {
    if (!getSelection().isCollapsed) return;
    let node = event.target.closest("mark, .voice");
    if (node?.classList.contains("chosen")) node = node.parentElement.closest("mark");
    this.viewer.choose(node && this.mentionOf.get(node));
  }
}
