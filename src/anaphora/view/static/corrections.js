// The corrections that lead from the result that the page came with to the chains as they now are.
//
// In the decoder, a mention goes where its parent goes. So the file speaks only of the mentions that the user
// placed, and of those that would otherwise go astray. It is written from one state of the chains, and so cannot
// contradict itself.

/** A longer chain that is merged into another is left to follow its names. */
const SAID_IN_FULL = 20;

/** `earlier` stands for the mentions before this one in its chain, and `names` are their wordings. */
function mustBeSaid(mention, earlier, names) {
  const { chain, home, parent, before } = mention;
  if (mention.checked || !home || home.main.chain !== chain) return true;
  if (parent ? parent.chain !== chain || before.chain !== chain : earlier) return true;
  if (earlier && chain !== home && home.born.length <= SAID_IN_FULL) return true;
  // Where two chains have become one, the decoder would still tell their names apart.
  const isMerged = chain !== home || chain.mentions[0].home !== home;
  return (
    Boolean(earlier) &&
    isMerged &&
    (mention === home.main || (!mention.vagueness && !names.has(mention.words)))
  );
}

function correctionsOf(doc) {
  const { side } = doc;
  const span = ({ start, end }) => [start, end, doc.slice(start, end)];
  const found = { same: [], different: [], new: [], add: [], remove: [], names: [], speakers: [] };
  /** For each chain, the first name among the mentions that have been passed, or the nearest thing to one. */
  const witnesses = new Map();
  const witness = (chain) => witnesses.get(chain);
  const [said, names] = [new Set(), new Map()];
  // The model keeps one span for a head, so those around and inside an added mention are asked for too.
  const added = side.mentions.filter(({ home }) => !home);
  const overlap = (a, b) => a.start < b.end && b.start < a.end;

  // No span can point at a zero mention.
  for (const mention of side.everyMention.filter(({ start, end }) => start < end)) {
    const { chain, home } = mention;
    if (!chain) {
      if (home || mention.wasRemoved) found.remove.push(span(mention));
      continue;
    }
    if (!home || mention.wasAdded || added.some((other) => overlap(other, mention)))
      found.add.push(span(mention));
    const earlier = witness(chain);
    if (mustBeSaid(mention, earlier, names.get(chain))) {
      said.add(mention);
      if (earlier) found.same.push([span(earlier), span(mention)]);
      else found.new.push(span(mention));
    }
    if (!earlier || mention.vagueness < earlier.vagueness) witnesses.set(chain, mention);
    if (chain.changed) names.set(chain, (names.get(chain) ?? new Set()).add(mention.words));
  }
  found.different = pairsApart(doc, said).map((pair) => pair.map(span));
  for (const chain of side.chains) {
    if (chain.given && witness(chain)) found.names.push([span(witness(chain)), chain.given]);
  }
  for (const quotation of doc.quotations.filter(({ checked }) => checked)) {
    const speaker = witness(living(quotation.speaker));
    found.speakers.push([span(quotation), speaker ? span(speaker) : null]);
  }
  return { format: 1, ...Object.fromEntries(Object.entries(found).filter(([, entries]) => entries.length)) };
}

/** One pair of mentions for any two chains that the decoder might join: they were one, or they share a name. */
function pairsApart({ side, apart }, said) {
  const pairs = new Map();
  const note = (key, a, b) => {
    const isApart = a?.chain && b.chain && a.chain !== b.chain && a.start < a.end;
    if (isApart && !pairs.has(key)) pairs.set(key, [a, b].sort(inTextOrder));
  };
  for (const keys of apart) note(String(keys), ...keys.map((key) => side.obtain(key)));
  const wording = (mention) => withoutPossessive(mention.words);
  const names = side.mentions.filter((mention) => !mention.vagueness && !said.has(mention));
  const uses = new Map(names.reverse().map((mention) => [wording(mention), mention]));
  for (const mention of said) {
    const { home, chain } = mention;
    if (home && (chain !== home || !mention.checked)) note(`${chain.id} was ${home.id}`, home.main, mention);
    if (!mention.vagueness && chain !== home)
      note(`${chain.id} as ${wording(mention)}`, uses.get(wording(mention)), mention);
  }
  const unique = new Map([...pairs.values()].map((pair) => [String(pair.map(({ key }) => key)), pair]));
  return [...unique.values()].sort(([a, b], [c, d]) => inTextOrder(a, c) || inTextOrder(b, d));
}

/** Corrections as JSON with an entry a line, so that they can be read and compared. */
function correctionsText(corrections) {
  const parts = Object.entries(corrections).map(([key, value]) => {
    const lines = Array.isArray(value) && value.map((entry) => `    ${JSON.stringify(entry)}`);
    return `  "${key}": ${lines ? `[\n${lines.join(",\n")}\n  ]` : JSON.stringify(value)}`;
  });
  return `{\n${parts.join(",\n")}\n}\n`;
}

/** What is wrong with a user's file, in words for them. */
class Refusal extends Error {}

const CORRECTION_KEYS = [
  "format",
  "document",
  "same",
  "different",
  "new",
  "add",
  "remove",
  "reborder",
  "names",
  "speakers",
];

/** Corrections, checked against the text, with mentions and quotations in the place of their spans. */
function readCorrections(doc, file) {
  if ((file.format ?? 1) !== 1)
    throw new Refusal(`it is in format ${file.format}, and this page reads format 1`);
  const unknown = Object.keys(file).find((key) => !CORRECTION_KEYS.includes(key));
  if (unknown) throw new Refusal(`corrections have no key ${cited(unknown)}`);
  const span = (value) => {
    const [start, end, words] = Array.isArray(value) ? value : [];
    if (!(
      Number.isInteger(start) &&
      Number.isInteger(end) &&
      0 <= start &&
      start < end &&
      end <= doc.length
    )) {
      throw new Refusal(`${cited(JSON.stringify(value))} is no span in this text`);
    }
    if (words !== undefined && words !== doc.slice(start, end)) {
      const there = `should be ${cited(String(words))} and is ${cited(doc.slice(start, end))}`;
      throw new Refusal(
        `${start} to ${end} ${there}; the text has changed, or these corrections are for another`,
      );
    }
    return { start, end };
  };
  const mention = (value) => {
    const { start, end } = span(value);
    const whole = doc.side.mentionAt({ start, end }) ?? wholeWords(doc, start, end);
    if (!whole || whole.start < start || whole.end > end) {
      throw new Refusal(`${cited(doc.slice(start, end))} is not made of whole words`);
    }
    return doc.side.obtain(spanKey(whole.start, whole.end));
  };
  const quotations = (value) => {
    const { start, end } = span(value);
    const over = overlapping(doc.quotations, start, end);
    if (!over.length) throw new Refusal(`this result has no quotation from ${start} to ${end}`);
    return over;
  };
  const name = (value) => {
    if (typeof value !== "string" || !value.trim()) throw new Refusal("a name must be some text");
    return oneLine(value);
  };
  const each = (key, first, second) => {
    if (!Array.isArray(file[key] ?? [])) throw new Refusal(`${key} must be a list`);
    return (file[key] ?? []).map((entry, place) => {
      try {
        if (second && entry?.length !== 2) throw new Refusal("expected a pair");
        return second ? [first(entry[0]), second(entry[1])] : first(entry);
      } catch (error) {
        throw error instanceof Refusal ? new Refusal(`${key}, entry ${place + 1}: ${error.message}`) : error;
      }
    });
  };
  const reborder = each("reborder", mention, mention).filter(([old, now]) => old !== now);
  const moved = new Map(reborder);
  const current = (value) => moved.get(mention(value)) ?? mention(value);
  const pairs = (key) => each(key, current, current).map((pair) => pair.sort(inTextOrder));
  const known = {
    same: pairs("same"),
    different: pairs("different"),
    new: each("new", current),
    add: [...each("add", current), ...moved.values()],
    remove: [...each("remove", current), ...moved.keys()],
    reborder,
    names: each("names", current, name),
    speakers: each("speakers", quotations, (value) => value && current(value)).flatMap(([over, speaker]) =>
      over.map((quotation) => [quotation, speaker]),
    ),
  };
  known.checked = new Set([
    ...known.same.map((pair) => pair[1]),
    ...known.new,
    ...known.add.filter(({ home }) => !home),
  ]);
  return known;
}

/** Note the corrections that a result was made with, so that they are saved again with the later ones. */
function carryCorrections(doc, file) {
  const known = readCorrections(doc, file);
  for (const mention of known.checked) mention.checked = Boolean(mention.chain);
  for (const mention of known.add) mention.wasAdded = true;
  for (const mention of known.remove) mention.wasRemoved = true;
  for (const [quotation] of known.speakers) quotation.checked = true;
  doc.apart = known.different.map((pair) => pair.map((mention) => mention.key));
}
