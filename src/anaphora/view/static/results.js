// The corrected document in the forms that anaphora writes: the result as JSON, and the mentions as CSV.

function storedMention(doc, mention) {
  const { chain, home, record } = mention;
  if (!chain.changed && !mention.checked && record.anchor === undefined) return record;
  const stored = { ...record };
  if (!home && doc.words.length) {
    const first = countWhile(doc.words, (word) => word.start < mention.start);
    const end = countWhile(doc.words, (word) => word.end <= mention.end);
    const isHead = ({ head }) => head < first || head >= end;
    const head = doc.words.slice(first, end).findIndex(isHead);
    Object.assign(stored, { word_spans: [[first, end]], head: head < 0 ? undefined : first + head });
  }
  if (chain !== home) {
    Object.assign(stored, {
      entity_type: chain.record.entity_type ?? record.entity_type,
      name_confidence: undefined,
    });
  }
  if (mention.checked) Object.assign(stored, { confidence: 1, name_confidence: record.name_confidence && 1 });
  stored.anchor = idNow(doc, record.anchor);
  if (chain.changed && record.status) {
    if (mention !== chain.mentions[0]) Object.assign(stored, { status: "old", anchor: undefined });
    else if (mention.parent && !mention.pronoun) stored.status = mention.vagueness ? "brand-new" : "unused";
  }
  return stored;
}

/** The id of the chain that has taken over from the one with this id, if any has. */
const idNow = (doc, id) => living(doc.side.chainsById.get(id))?.id;

/** What the chain's record says of it, but for what has left with its mentions. */
function profileOf(chain) {
  const { record, mentions, born, side } = chain;
  const members = [...new Set(record.members?.map((id) => idNow(side.doc, id)))].filter(
    (id) => id !== undefined && id !== chain.id,
  );
  const profile = { ...record, name: chain.name, members: members.length > 1 ? members : undefined };
  if (chain.given) profile.attributes = { ...record.attributes, name: "given" };
  else if (record.attributes?.name === "given")
    profile.attributes = { ...record.attributes, name: undefined };
  if (!chain.changed) return profile;

  const homes = byFrequency(mentions.map((mention) => mention.home).filter(Boolean));
  const wordings = [...new Set(mentions.map((mention) => mention.words))].join("\n");
  const stay = (field) => {
    const kept = homes.flatMap((home) => {
      const isWhole = home.born.every((mention) => mention.chain === chain);
      return (home.record[field] ?? []).filter((words) => isWhole || wordings.includes(words));
    });
    return kept.length ? [...new Set(kept)] : undefined;
  };
  Object.assign(profile, { aliases: stay("aliases"), descriptions: stay("descriptions") });
  for (const field of ["entity_type", "number", "gender"]) {
    profile[field] ??= byFrequency(mentions.map((mention) => mention.record[field]).filter(Boolean))[0];
  }
  // A link was found for a name, and is not that of what remains without it.
  const isNamed = (each) => each.words.includes(record.name);
  if (!mentions.some(isNamed) && born.some(isNamed))
    Object.assign(profile, { link: undefined, collection_id: undefined });
  return profile;
}

function storedChains(doc) {
  return doc.side.chains.map((chain) => ({
    ...profileOf(chain),
    mentions: chain.mentions.map((mention) => storedMention(doc, mention)),
  }));
}

/** A document's id as text, or none. */
const idOf = ({ verbatim: { id } }) => (id.startsWith('"') ? JSON.parse(id) : id.replace("null", ""));

function resultText(doc) {
  const { format, ...rest } = doc.stored;
  const corrections = correctionsOf(doc);
  const source = {
    ...rest.source,
    corrections: Object.keys(corrections).length > 1 ? corrections : undefined,
  };
  const fields = {
    text: doc.text,
    chains: storedChains(doc),
    ...rest,
    non_referring: rest.non_referring
      ?.filter((phrase) => !doc.side.mentionAt(phrase)?.checked)
      .map((phrase) => ({ ...phrase, chain: idNow(doc, phrase.chain) })),
    quotations: rest.quotations && doc.quotations.map((quotation) => storedQuotation(doc, quotation)),
    source: rest.source || source.corrections ? source : undefined,
  };
  const verbatim = Object.entries(doc.verbatim).map(([key, json]) => `"${key}":${json},`);
  // As Python writes a probability. In a string, the quotation marks would be escaped.
  const json = JSON.stringify(fields).replace(/"confidence":[01](?=[,}])/g, "$&.0");
  return `{"format":${format},${verbatim.join("")}${json.slice(1)}\n`;
}

function storedQuotation(doc, { record, speaker, checked }) {
  const [id, addressee] = [living(speaker)?.id, idNow(doc, record.addressee)];
  const confidence = checked ? 1 : record.confidence;
  return {
    ...record,
    speaker: id,
    addressee: checked && addressee === id ? undefined : addressee,
    confidence,
  };
}

const CSV_COLUMNS =
  "document chain name start end text sentence entity_type status form confidence link".split(" ");

/** A cell that a spreadsheet will not run as a formula. */
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = /^[\s\x1c-\x1f\x85]*[=+\-@＝＋－＠]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The table of formats/_table.py, to the letter. */
function csvText(doc) {
  const starts = (doc.stored.sentences ?? []).map((sentence) => doc.words[sentence.first_word].start);
  const name = idOf(doc).trim() ? oneLine(idOf(doc)) : "document-1";
  const pairs = storedChains(doc).flatMap((chain) => chain.mentions.map((mention) => [mention, chain]));
  const rows = pairs
    .sort(([a], [b]) => inTextOrder(a, b))
    .map(([mention, chain]) => [
      name,
      chain.id,
      chain.name,
      mention.start,
      mention.end,
      mention.text,
      starts.length ? Math.max(countWhile(starts, (start) => start <= mention.start) - 1, 0) : null,
      mention.entity_type || chain.entity_type,
      mention.status,
      mention.form,
      Number.isInteger(mention.confidence) ? mention.confidence.toFixed(1) : mention.confidence,
      chain.link?.id,
    ]);
  return [CSV_COLUMNS, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
}
