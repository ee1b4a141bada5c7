// A saved file as one change: corrections, or a corrected result of the same text.

/** The change that a parsed file asks for, or null if it holds results of other texts only. */
function openingChange(doc, records) {
  if (!records.length || records.some((record) => record?.constructor !== Object)) {
    throw new Refusal("it holds neither corrections nor a result");
  }
  if (records.some((record) => "text" in record)) {
    const result = records.find((record) => record.text === doc.text && Array.isArray(record.chains));
    return result ? fromResult(doc, result) : null;
  }
  const own =
    records.length === 1 ? records[0] : records.find((record) => String(record.document) === idOf(doc));
  if (!own) throw new Refusal("none of its corrections are for this document");
  return fromCorrections(doc, own);
}

/** Take the mentions in order, as the decoder does. Each goes where it is told to, or else with its parent. */
function fromCorrections(doc, file) {
  const known = readCorrections(doc, file);
  const groups = new Map();
  const groupOf = (mention) =>
    groups.get(mention) ?? groups.set(mention, { members: [mention], foes: [] }).get(mention);
  for (const pair of [...known.same, ...known.reborder]) {
    const [small, large] = pair.map(groupOf).sort((a, b) => a.members.length - b.members.length);
    for (const member of small === large ? [] : small.members) {
      large.members.push(member);
      groups.set(member, large);
    }
  }
  for (const [a, b] of known.different) {
    if (groupOf(a) === groupOf(b)) {
      throw new Refusal(`${cited(a.words)} and ${cited(b.words)} are said to be both the same and different`);
    }
    groupOf(a).foes.push(groupOf(b));
    groupOf(b).foes.push(groupOf(a));
  }
  const speakers = known.speakers.map(([, speaker]) => speaker);
  const wanted = new Set([...known.same, ...known.different, known.new, known.add, speakers].flat());
  for (const [mention] of known.names) wanted.add(mention);
  const both = known.remove.find((mention) => wanted.has(mention));
  if (both) throw new Refusal(`${cited(both.words)} is removed, and another correction needs it`);

  const [entities, fresh] = [new Map(), new Set(known.new)];
  for (const mention of doc.side.everyMention.filter((each) => each.home || wanted.has(each))) {
    const group = groupOf(mention);
    if (group.entity && fresh.has(mention)) {
      throw new Refusal(`${cited(mention.words)} is said to be both new and the same as an earlier mention`);
    }
    if (!group.entity) {
      const others =
        mention.parent && group.foes.length ? doc.side.candidates(mention).map((each) => each.other) : [];
      const options = fresh.has(mention)
        ? []
        : [mention.parent, ...others].map((other) => entities.get(other));
      group.entity =
        options.find((entity) => entity && !group.foes.some((foe) => foe.entity === entity)) ?? [];
    }
    entities.set(mention, group.entity);
  }
  for (const mention of known.remove) entities.delete(mention);
  for (const [mention, entity] of entities) entity.push(mention);
  return adopting(doc, [...new Set(entities.values())], known);
}

function fromResult(doc, result) {
  if (result.format !== 1)
    throw new Refusal(`it is in format ${result.format}, and this page reads format 1`);
  const known = readCorrections(doc, result.source?.corrections ?? {});
  const taken = new Set();
  const mentionOf = (record) => {
    const { start, end, text } = record ?? {};
    if (
      !(
        Number.isInteger(start) &&
        Number.isInteger(end) &&
        0 <= start &&
        start <= end &&
        end <= doc.length
      ) ||
      text !== doc.slice(start, end)
    ) {
      throw new Refusal(`the mention from ${start} to ${end} does not fit the text`);
    }
    // In a corpus, two mentions may have one span.
    const { everyMention } = doc.side;
    const first = countWhile(everyMention, (each) => inTextOrder(each, record) < 0);
    const twins = everyMention.slice(
      first,
      countWhile(everyMention, (each) => inTextOrder(each, record) <= 0),
    );
    const mention = twins.find((each) => !taken.has(each)) ?? doc.side.obtain(spanKey(start, end));
    taken.add(mention);
    return mention;
  };
  if (!result.chains.every((chain) => chain?.mentions?.length && Array.isArray(chain.mentions))) {
    throw new Refusal("a chain has no mentions");
  }
  const entities = new Map(result.chains.map((chain) => [chain, chain.mentions.map(mentionOf)]));
  const firsts = new Map([...entities].map(([chain, mentions]) => [chain.id, mentions[0]]));
  const isGiven = ([{ name, attributes }, mentions]) =>
    typeof name === "string" &&
    name.trim() &&
    (attributes?.name === "given" ||
      !mentions.some((each) => each.words.includes(name) || each.home?.record.name === name));
  const names = [...entities].filter(isGiven).map(([chain, mentions]) => [mentions[0], oneLine(chain.name)]);
  const told = (Array.isArray(result.quotations) ? result.quotations : []).flatMap((record) =>
    overlapping(doc.quotations, record.start, record.end).map((each) => [
      each,
      firsts.get(record.speaker) ?? null,
    ]),
  );
  return adopting(doc, [...entities.values()], { ...known, names }, told);
}

/** The change to these `entities`, which are lists of mentions. Each stays the chain that most of it came in. */
function adopting(doc, entities, known, told = []) {
  const { side } = doc;
  const [ids, taken] = [new Map(), new Set()];
  let freeId = side.freeId;
  for (const entity of entities.sort((a, b) => b.length - a.length)) {
    const home = byFrequency(entity.map((mention) => mention.home)).find((each) => each && !taken.has(each));
    const id = home?.id ?? freeId++;
    taken.add(home);
    for (const mention of entity) ids.set(mention, id);
  }
  const newId = (mention) => ids.get(mention) ?? null;
  const mentions = side.everyMention
    .map((each) => [each, newId(each), ids.has(each) && known.checked.has(each)])
    .filter(([each, id, checked]) => id !== (each.chain?.id ?? null) || checked !== each.checked)
    .map(([each, ...rest]) => [each.key, ...rest]);
  const names = new Map(
    [...side.chainsById.values()].filter((chain) => chain.given).map((chain) => [chain.id, null]),
  );
  for (const [mention, name] of known.names) if (ids.has(mention)) names.set(newId(mention), name);

  const speakers = new Map(doc.quotations.map((each) => [each, [each.record.speaker ?? null, false]]));
  for (const [quotation, speaker] of told) speakers.set(quotation, [newId(speaker), false]);
  for (const [quotation, speaker] of known.speakers) speakers.set(quotation, [newId(speaker), true]);
  return {
    mentions,
    names: [...names],
    speakers: [...speakers]
      .filter(([each, [id, checked]]) => id !== (each.speaker?.id ?? null) || checked !== each.checked)
      .map(([each, row]) => [each.key, ...row]),
    apart: known.different.map((pair) => pair.map((mention) => mention.key)),
  };
}
