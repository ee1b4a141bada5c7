// Finding entities by what a user types, whatever its capitals, accents and full stops.

const knownTerms = new Map();

function termsOf(text) {
  if (!knownTerms.has(text)) {
    const plain = text
      .normalize("NFKD")
      .replace(/\p{M}|\./gu, (mark) => (mark === "." ? " " : ""))
      .toLowerCase();
    knownTerms.set(text, withoutPossessive(plain.trim()).match(/[\p{L}\p{N}]+/gu) ?? []);
  }
  return knownTerms.get(text);
}

/** The chains that match: by number, by name, by another name, and then by anything that is said of them. */
function search(chains, query) {
  const wanted = termsOf(query);
  const isWhole = (text) => wanted.every((term) => termsOf(text).includes(term));
  const isBegun = (text) => wanted.every((term) => termsOf(text).some((other) => other.startsWith(term)));
  const isWithin = (text) => termsOf(text).join(" ").includes(wanted.join(" "));
  const tier = (chain) => {
    const { name, record, mentions } = chain;
    if (String(chain.number) === query) return 0;
    if (!wanted.length) return name.includes(query) ? 1 : -1;
    const names = chain.given ? [name] : [];
    for (const mention of mentions) if (!mention.vagueness) names.push(mention.words);
    // "Mr Darcy" is the name of Fitzwilliam Darcy, and "Mr Darcy's letter" is nobody's.
    const fits = (test) => test(name) || (termsOf(name).includes(wanted.at(-1)) && names.some(test));
    const others = chain.changed ? names : [...names, ...(record.aliases ?? [])];
    return [
      false,
      names.length > 0 && fits(isWhole),
      names.length > 0 && fits(isBegun),
      others.some(isBegun),
      isBegun(name),
      [name, ...others, ...(record.descriptions ?? []), record.entity_type ?? ""].some(isWithin),
    ].indexOf(true);
  };
  const found = chains.map((chain) => ({ chain, tier: tier(chain) })).filter((each) => each.tier >= 0);
  for (const each of found)
    each.uses = each.chain.mentions.filter((m) => !m.pronoun && isBegun(m.words)).length;
  return found.sort((a, b) => a.tier - b.tier || b.uses - a.uses).map((each) => each.chain);
}

/** The places where the text has these words, starting from an offset and going round. */
function occurrences(doc, words, from, most) {
  const pattern = words
    .split(/\s+/)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"))
    .join("\\s+");
  const start = doc.slice(0, from).length;
  const matches = [...doc.text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${pattern}`, "giu"))];
  const first = countWhile(matches, (match) => match.index < start);
  return [...matches.slice(first), ...matches.slice(0, first)]
    .slice(0, most)
    .map((match) => wholeWords(doc, doc.offsetOf(match.index), doc.offsetOf(match.index + match[0].length)))
    .filter(Boolean);
}
