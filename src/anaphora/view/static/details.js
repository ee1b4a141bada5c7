// What is known about the chosen mention and its entity.

const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

function details(viewer, mention) {
  const { doc } = viewer;
  const { chain } = mention;
  const { side } = chain;
  const goTo = (target, ...label) => button("reference", () => viewer.follow(target), ...label);
  const chainButton = (number, where = side) => {
    const other = where.numbered.get(number);
    return goTo(other.mentions[0], badge(other), element("bdi", "", oneLine(other.name)));
  };
  const facts = element("dl", "");
  const add = (label, ...value) => facts.append(element("dt", "", label), element("dd", "", ...value));

  const opposite = doc.sides[1 - side.index];
  if (mention.verdict === "missing") add("Mistake", "missing from the prediction");
  if (mention.verdict === "extra") add("Mistake", "not a mention in the gold");
  if (mention.verdict === "misplaced") {
    add("Mistake", `${opposite.title.toLowerCase()} has it in `, chainButton(mention.opposite, opposite));
  }
  if (mention.unresolved) add("Referent", "none found");
  if (mention.confidence !== null) add("Confidence", percent(mention.confidence));
  const candidates = mention.candidates.map(([start, end, probability]) => {
    const other = side.mentionAt(start, end);
    const words = element("bdi", "", oneLine(doc.slice(start, end)));
    const label = other ? goTo(other, badge(other.chain), words) : words;
    return element("li", "", label, element("span", "count", percent(probability)));
  });
  if (candidates.length) add("Candidates", element("ul", "", ...candidates));
  if (chain.link) add("Link", ...entityLink(chain.link));
  for (const [label, value] of [...mention.facts, ...(chain.facts ?? [])]) add(label, value);
  if (mention.anchor) add("Inferred from", chainButton(mention.anchor));
  if (chain.members) add("Made up of", ...chain.members.map((number) => chainButton(number)));
  add("Offsets", `${mention.start} to ${mention.end}`);

  const words = (mention.pieces ?? [[mention.start, mention.end]]).map((piece) => doc.slice(...piece));
  const place = `mention ${grouped(chain.mentions.indexOf(mention) + 1)} of ${grouped(chain.mentions.length)}`;
  const which = doc.compared ? `${side.title.toLowerCase()} ${place}` : place;
  return [
    element("h2", "", badge(chain), element("bdi", "", oneLine(chain.name))),
    element("p", "quoted", element("q", "", oneLine(words.join(" … "))), " ", element("span", "count", which)),
    facts,
  ];
}

/** Only a web address becomes a link: a knowledge base is the user's data too. */
function entityLink({ id, title, url, confidence }) {
  const label = element(/^https?:\/\//i.test(url ?? "") ? "a" : "span", "", title ?? id ?? url ?? "none");
  if (label.tagName === "A") Object.assign(label, { href: url, target: "_blank", rel: "noopener noreferrer" });
  const more = [title && id, confidence !== null && percent(confidence)].filter(Boolean);
  return [label, " ", element("span", "count", more.join(", "))];
}
