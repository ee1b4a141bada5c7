// What a user can do to the chains, each as a change for `History`.

/** The pronoun that hangs on a mention, unless they have been parted or the user has placed it. */
const hangerOf = ({ hanger, chain }) => (hanger && !hanger.checked && hanger.chain === chain ? hanger : null);

function hangers(mentions) {
  const found = new Set(mentions);
  for (const mention of found) if (hangerOf(mention)) found.add(mention.hanger);
  for (const mention of mentions) found.delete(mention);
  return [...found];
}

/** The sets of mentions that can move with one. The user vouches for the `chosen`, and the `others` follow. */
function scopes(mention) {
  const all = mention.chain.mentions;
  const wording = (each) => withoutPossessive(each.words).toLowerCase();
  const own = wording(mention);
  const alike = all.filter((each) => wording(each) === own);
  const later = all.slice(all.indexOf(mention) + 1);
  const [hanging, hangingOnAlike] = [hangers([mention]), hangers(alike)];
  const and = ({ length }, what) => (length ? ` and ${counted(length, "pronoun")} after ${what}` : "");
  const scope = (name, label, chosen, others = []) => ({ name, label, chosen, others });
  const allAlike = `All ${grouped(alike.length)} of ${cited(mention.words)}${and(hangingOnAlike, "them")}`;
  return [
    hanging.length && scope("hanging", `This${and(hanging, "it")}`, [mention], hanging),
    scope("one", "This mention only", [mention]),
    alike.length > 1 && scope("alike", allAlike, alike, hangingOnAlike),
    later.length &&
      mention !== all[0] &&
      scope("later", `This and the ${counted(later.length, "mention")} after it`, [mention], later),
    all.length > 1 && scope("all", `The whole entity: ${counted(all.length, "mention")}`, [], all),
  ].filter(Boolean);
}

const placed = (mentions, id, checked) =>
  mentions.map((mention) => [mention.key, id, checked ?? mention.checked]);
const nameOf = (target) => (target ? cited(target.name) : "a new entity");

/** Move a scope of `mention` to the chain `target`, or with null to a new one. */
function moving(mention, { chosen, others }, target) {
  const from = mention.chain;
  const id = target?.id ?? mention.side.freeId;
  // To take a whole entity to a new one would change nothing.
  if (!target && chosen.length + others.length === from.mentions.length) others = [];
  const count = chosen.length + others.length;
  const isMerge = count === from.mentions.length;
  const what = count > 1 ? `${cited(mention.words)} and ${grouped(count - 1)} more` : cited(mention.words);
  return {
    label:
      isMerge && count > 1
        ? `Merged ${cited(from.name)} into ${nameOf(target)}`
        : `Moved ${what} to ${nameOf(target)}`,
    at: mention.key,
    mentions: [...placed(chosen, id, true), ...placed(others, id)],
    names: isMerge && from.given && !target?.given ? [[id, from.given]] : [],
  };
}

function adding(mention, target) {
  const mentions = placed([mention], target?.id ?? mention.side.freeId, true);
  return { label: `Added ${cited(mention.words)} to ${nameOf(target)}`, at: mention.key, mentions };
}

function rebordering(old, mention) {
  const mentions = [...placed([old], null, false), ...placed([mention], old.chain.id, true)];
  return { label: `Changed ${cited(old.words)} to ${cited(mention.words)}`, at: mention.key, mentions };
}

function removing(mention) {
  return {
    label: `Removed ${cited(mention.words)}`,
    at: mention.key,
    mentions: placed([mention], null, false),
  };
}

function confirming(mention) {
  const mentions = placed([mention], mention.chain.id, true);
  return { label: `Confirmed ${cited(mention.words)}`, at: mention.key, mentions };
}

/** With null, the name comes from the text again. */
function renaming(mention, name) {
  const label = `Renamed ${cited(mention.chain.name)}${name ? ` to ${cited(name)}` : ""}`;
  return { label, at: mention.key, names: [[mention.chain.id, name]] };
}

/** "I" in a quotation is whoever speaks, so it goes along. */
function attributing(doc, quotation, speaker) {
  const isSelf = ({ start, end, pronoun, checked, chain }) =>
    quotation.start <= start &&
    end <= quotation.end &&
    pronoun?.person === 1 &&
    pronoun.number === "singular" &&
    !checked &&
    chain !== speaker;
  return {
    label: speaker ? `Gave the quotation to ${cited(speaker.name)}` : "Gave the quotation no speaker",
    quotation: quotation.key,
    speakers: [[quotation.key, speaker?.id ?? null, true]],
    mentions: speaker ? placed(doc.side.mentions.filter(isSelf), speaker.id, true) : [],
  };
}
