// The side list: entities by salience, each with a strip that shows where in the text it occurs.

const LISTED_AT_ONCE = 60;
const STRIP_PLACES = 120;

class EntityList {
  constructor(viewer) {
    this.viewer = viewer;
    byId("filter").addEventListener("input", () => this.redraw());
    byId("more").addEventListener("click", () => this.extend()[0]?.focus());
    byId("list").addEventListener("keydown", (event) => this.pressed(event));
  }

  show(doc) {
    this.doc = doc;
    // Side by side, a predicted chain is listed with the gold chain whose number it has.
    const chains = doc.sides.flatMap((side) =>
      side.chains.filter((chain) => !side.index || !doc.sides[0].numbered.has(chain.number)),
    );
    const salience = (chain) => (doc.compared ? 0 : (chain.salience ?? 0));
    this.ranked = chains.sort((a, b) => salience(b) - salience(a) || b.mentions.length - a.mentions.length);
    byId("filter").value = "";
    this.redraw();
  }

  versions(chain) {
    return this.doc.sides.map((side) => side.numbered.get(chain.number));
  }

  redraw() {
    const wanted = byId("filter").value.trim().toLowerCase();
    const matches = (chain) =>
      !wanted ||
      String(chain.number) === wanted ||
      [chain.name, ...(chain.facts ?? []).map(([, value]) => value)].some((words) =>
        oneLine(words).toLowerCase().includes(wanted),
      );
    const isShown = (chain) => chain?.mentions.some((mention) => this.viewer.isShown(mention));
    this.matching = this.ranked.filter((chain) => this.versions(chain).some(isShown) && matches(chain));
    this.entries = new Map();
    byId("list").replaceChildren();
    this.extend();
  }

  extend() {
    const chains = this.matching.slice(this.entries.size, this.entries.size + LISTED_AT_ONCE);
    const added = chains.map((chain) => this.entry(chain));
    byId("list").append(...added.map((entry) => element("li", "", entry)));
    const left = this.matching.length - this.entries.size;
    byId("more").hidden = !left;
    byId("more").textContent = `Show more (${grouped(left)} left)`;
    this.light();
    return added;
  }

  entry(chain) {
    const versions = this.versions(chain);
    const counts = versions.map((version) => grouped(version?.mentions.length ?? 0));
    const entry = button(
      "entity",
      (event) => this.clicked(event, chain),
      badge(chain),
      element("bdi", "name", oneLine(chain.name)),
      element("span", "count", counts.join(" / ")),
      ...versions.map((version) => this.strip(version?.mentions ?? [])),
    );
    entry.title = oneLine(chain.name);
    this.entries.set(chain.number, entry);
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
    } else if (this.viewer.chosen?.chain === chain) this.viewer.stepInChain(1);
    else this.viewer.choose(chain.mentions[0]);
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
    const box = this.entries.get(chain.number)?.getBoundingClientRect();
    const frame = byId("entities").getBoundingClientRect();
    if (!box) return;
    byId("entities").scrollTop += Math.min(box.top - frame.top, 0) || Math.max(box.bottom - frame.bottom, 0);
  }

  light() {
    const current = this.entries.get(this.viewer.chosen?.chain.number);
    for (const entry of this.entries.values()) entry.setAttribute("aria-current", entry === current);
    this.makeTabStop(current ?? this.entries.values().next().value);
  }
}
