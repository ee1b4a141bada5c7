// The text with its marks. A block is plain until it comes near the screen, so that a novel opens at once
// and the browser's own search still finds every word.

const SIGNS = { missing: "−", extra: "+", misplaced: "≠" };

class TextView {
  constructor(viewer) {
    this.viewer = viewer;
    this.root = byId("text");
    this.mentionOf = new WeakMap();
    this.root.addEventListener("click", (event) => this.clicked(event));
    addEventListener("beforeprint", () => this.rows?.forEach((_, number) => this.draw(number)));
  }

  show(doc) {
    this.doc = doc;
    this.drawn = new Set();
    this.observer?.disconnect();
    this.observer = new IntersectionObserver((entries) => this.moved(entries), {
      root: this.root,
      rootMargin: "100% 0px",
    });
    const content = document.createDocumentFragment();
    if (doc.compared) {
      content.append(element("div", "row titles", ...doc.sides.map((side) => element("p", "", side.title))));
    }
    this.rows = doc.blocks.map((block, number) => {
      const row = element("div", "row", ...doc.sides.map(() => this.cell(block)));
      row.dataset.block = number;
      row.style.setProperty("--lines", Math.ceil((block.end - block.start) / 70));
      this.observer.observe(row);
      return content.appendChild(row);
    });
    if (!this.rows.length) content.append(element("p", "notice", "The text is empty."));
    this.root.replaceChildren(content);
    this.root.scrollTop = 0;
    this.draw(0);
  }

  cell(block) {
    const cell = element("p", block.wrapped ? "wrapped" : "", this.doc.slice(block.start, block.end));
    cell.dir = "auto";
    if (block.speaker) cell.dataset.speaker = oneLine(block.speaker);
    return cell;
  }

  moved(entries) {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.draw(Number(target.dataset.block));
    }
  }

  /** After a switch has changed. The observer reports every row afresh, and draws those that are near. */
  redraw() {
    const first = this.doc.blockAt(this.firstInSight());
    this.drawn.clear();
    this.observer.disconnect();
    for (const row of this.rows) this.observer.observe(row);
    for (let number = first; number < first + 12; number++) this.draw(number);
  }

  draw(number) {
    if (this.drawn.has(number) || !this.rows[number]) return;
    this.drawn.add(number);
    const block = this.doc.blocks[number];
    block.pieces.forEach((pieces, side) => {
      const cell = this.rows[number].children[side];
      cell.replaceChildren();
      this.fill(cell, block, pieces.filter((piece) => this.viewer.isShown(piece.mention)));
    });
    this.light(this.rows[number]);
  }

  /** Nest the marks. One that crosses the end of another is cut there, and goes on outside it. */
  fill(cell, block, pieces) {
    const waiting = [...pieces].sort(inTextOrder);
    const open = [{ node: cell, end: block.end }];
    let position = block.start;
    const writeUpTo = (offset) => {
      this.write(open.at(-1).node, position, offset);
      position = offset;
    };
    const closeUpTo = (offset) => {
      while (open.length > 1 && open.at(-1).end <= offset) {
        writeUpTo(open.at(-1).end);
        const { node, mention, last } = open.pop();
        if (last) node.dataset.label = this.label(mention);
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
        waiting.splice(countWhile(waiting, (other) => inTextOrder(other, rest) < 0), 0, rest);
        piece = { ...piece, end: limit, last: false };
      }
      open.push({ ...piece, node: open.at(-1).node.appendChild(this.mark(piece.mention)) });
    }
    closeUpTo(block.end);
    writeUpTo(block.end);
  }

  write(node, start, end) {
    if (start === end) return;
    for (const edit of this.viewer.isOn("rewritten") ? this.doc.editsIn(start, end) : []) {
      if (edit.start >= start) {
        const inserted = element("ins", "", edit.text);
        inserted.title = `was: ${this.doc.slice(edit.start, edit.end)}`;
        node.append(this.doc.slice(start, edit.start), inserted);
      }
      start = Math.min(edit.end, end);
    }
    node.append(this.doc.slice(start, end));
  }

  mark(mention) {
    const node = coloured(element("mark", ""), mention.chain);
    node.classList.toggle("singleton", Boolean(mention.chain.singleton));
    node.classList.toggle("unresolved", Boolean(mention.unresolved));
    node.classList.toggle("zero", mention.start === mention.end);
    if (isWrong(mention)) node.classList.add("wrong", mention.verdict);
    this.mentionOf.set(node, mention);
    return node;
  }

  label(mention) {
    if (mention.unresolved) return mention.chain.singleton ? "?" : `${mention.chain.number}?`;
    return mention.chain.number + (SIGNS[mention.verdict] ?? "");
  }

  light(scope = this.root) {
    const chosen = this.viewer.chosen;
    this.root.classList.toggle("choosing", Boolean(chosen));
    for (const node of scope.querySelectorAll("mark")) {
      const mention = this.mentionOf.get(node);
      node.classList.toggle("lit", mention.chain.number === chosen?.chain.number);
      node.classList.toggle("chosen", mention === chosen);
    }
  }

  /** Scroll to the chosen mention, unless it is in sight. */
  reveal(mention) {
    const number = this.doc.blockAt(mention.start);
    for (let other = number - 3; other <= number + 3; other++) this.draw(other);
    const node = this.root.querySelector("mark.chosen");
    if (!node) return;
    const [box, frame] = [node.getBoundingClientRect(), this.root.getBoundingClientRect()];
    if (box.top >= frame.top + 40 && box.bottom <= frame.bottom - 8) return;
    // Not scrollIntoView, which would also move a notebook that the page is part of.
    this.root.scrollTop += box.top - frame.top - frame.height / 3;
  }

  /** Where in the text the top of the screen is. */
  firstInSight() {
    const top = this.root.getBoundingClientRect().top;
    const number = countWhile(this.rows, (row) => row.getBoundingClientRect().bottom <= top);
    return this.doc.blocks[number]?.start ?? 0;
  }

  /** A click on the chosen mention chooses the one around it. */
  clicked(event) {
    if (!getSelection().isCollapsed) return;
    let node = event.target.closest("mark");
    if (node?.classList.contains("chosen")) node = node.parentElement.closest("mark");
    this.viewer.choose(node && this.mentionOf.get(node));
  }
}
