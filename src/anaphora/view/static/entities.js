// The side list: entities by salience, each with a strip that shows where in the text it occurs.

const LISTED_AT_ONCE = 60;
const STRIP_PLACES = 120;

class EntityList {
  constructor(viewer) {
    this.viewer = viewer;
    byId("filter").addEventListener("input", () => this.redraw());
    byId("filter").addEventListener("keydown", (event) => this.pressedInSearch(event));
    byId("more").addEventListener("click", () => this.extend()?.focus());
    byId("list").addEventListener("keydown", (event) => this.pressed(event));
  }

  show(doc) {
    Object.assign(this, { doc, made: new Map() });
    this.numbered = doc.sides.map((side) => new Map(side.chains.map((chain) => [chain.number, chain])));
    byId("filter").value = "";
    this.redraw();
  }

  /** The most salient first. Side by side, a predicted chain is listed with the gold one whose number it has. */
  ranked(test) {
    const { sides, compared } = this.doc;
    const listed = (chain) => !chain.side.index || !this.versions(chain)[0];
    const chains = sides.flatMap((side) => side.chains.filter((chain) => listed(chain) && test(chain)));
    const salience = (chain) => (compared ? 0 : chain.salience);
    return chains.sort((a, b) => salience(b) - salience(a) || b.mentions.length - a.mentions.length);
  }

  versions(chain) {
    return this.doc.compared ? this.numbered.map((chains) => chains.get(chain.number)) : [chain];
  }

  redraw() {
    const wanted = byId("filter").value.trim();
    const isShown = (chain) => chain?.mentions.some((mention) => this.viewer.isShown(mention));
    const chains = this.ranked((chain) => wanted || this.versions(chain).some(isShown));
    this.matching = wanted ? search(chains, wanted) : chains;
    this.entries = new Map();
    this.list(LISTED_AT_ONCE);
  }

  extend() {
    const count = this.entries.size;
    this.list(count + LISTED_AT_ONCE);
    return [...this.entries.values()][count];
  }

  /** An entry whose chain has not changed stays in its place, so that a correction costs few. */
  list(count) {
    const items = this.matching.slice(0, count).map((chain) => {
      const old = this.made.get(chain);
      const { mentions, name } = chain;
      const item =
        old?.mentions === mentions && old.name === name ? old.item : element("li", "", this.entry(chain));
      this.made.set(chain, { mentions, name, item });
      this.entries.set(chain.number, item.firstElementChild);
      return item;
    });
    const list = byId("list");
    for (const item of [...list.children]) if (!items.includes(item)) item.remove();
    items.forEach(
      (item, place) => list.children[place] === item || list.insertBefore(item, list.children[place] ?? null),
    );
    const left = this.matching.length - this.entries.size;
    byId("more").hidden = !left;
    byId("more").textContent = `Show more (${grouped(left)} left)`;
    this.light();
  }

  entry(chain) {
    const versions = this.versions(chain);
    const counts = versions.map((version) => grouped(version?.mentions.length ?? 0));
    const entry = button(
      "entity",
      (event) => this.clicked(event, chain),
      badge(chain),
      isolated(chain.name, "name"),
      element("span", "count", counts.join(" / ")),
      ...versions.map((version) => this.strip(version?.mentions ?? [])),
    );
    entry.title = oneLine(chain.name);
    return coloured(entry, chain);
  }

  /** A bar for each place in the text that has a mention, taller where it has many. */
  strip(mentions) {
    const counts = new Map();
    for (const { start } of mentions) {
      const place = Math.min(Math.floor((STRIP_PLACES * start) / (this.doc.length || 1)), STRIP_PLACES - 1);
      counts.set(place, (counts.get(place) ?? 0) + 1);
    }
    const most = Math.max(...counts.values());
    const bars = Array.from(counts, ([place, count]) => `M${place} 10h1v${-3 - (7 * count) / most}h-1z`);
    const shape = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
    const strip = shape("svg");
    strip.setAttribute("viewBox", `0 0 ${STRIP_PLACES} 10`);
    strip.setAttribute("preserveAspectRatio", "none");
    strip.setAttribute("aria-hidden", "true");
    strip.appendChild(shape("path")).setAttribute("d", bars.join(""));
    return strip;
  }

  /** A click on the strip goes to that place. Any other goes to the first mention, and then to the next. */
  clicked(event, chain) {
    const strip = event.target.closest("svg");
    if (strip) {
      const box = strip.getBoundingClientRect();
      const offset = ((event.clientX - box.left) / box.width) * this.doc.length;
      const distance = (mention) => Math.abs(mention.start - offset);
      this.viewer.choose(chain.mentions.reduce((a, b) => (distance(b) < distance(a) ? b : a)));
    } else this.visit(chain);
  }

  visit(chain) {
    if (this.viewer.chosen?.chain === chain) this.viewer.stepInChain(1);
    else this.viewer.choose(chain.mentions[0]);
  }

  pressedInSearch(event) {
    if (!this.matching.length || event.isComposing) return;
    if (event.key === "Enter") this.visit(this.matching[0]);
    else if (event.key === "ArrowDown") this.entries.values().next().value.focus();
    else return;
    event.preventDefault();
  }

  pressed(event) {
    const item = event.target.closest("li");
    const other = { ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling }[event.key];
    if (!other) return;
    event.preventDefault();
    this.makeTabStop(other.firstElementChild);
    other.firstElementChild.focus();
  }

  /** The list is one stop for the Tab key, however long it is. */
  makeTabStop(stop) {
    for (const entry of this.entries.values()) entry.tabIndex = entry === stop ? 0 : -1;
  }

  reveal(chain) {
    const box = this.entries.get(chain?.number)?.getBoundingClientRect();
    const frame = byId("entities").getBoundingClientRect();
    if (!box) return;
    const top = byId("filter").getBoundingClientRect().bottom;
    byId("entities").scrollTop += Math.min(box.top - top, 0) || Math.max(box.bottom - frame.bottom, 0);
  }

  light() {
    const current = this.entries.get(this.viewer.chosen?.chain?.number);
    for (const entry of this.entries.values()) entry.setAttribute("aria-current", entry === current);
    this.makeTabStop(current ?? this.entries.values().next().value);
  }
}
