// What is known about the chosen mention and its entity, or about the chosen quotation.

const PERSONS = { 1: "first person", 2: "second person", 3: "third person" };
const LISTED_NAMES = 12;

class Details {
  constructor(viewer) {
    Object.assign(this, { viewer, doc: viewer.doc, facts: element("dl", "") });
  }

  /** A heading, and what stands below the buttons. */
  of(chosen) {
    const [heading, words, place] = chosen.isQuotation ? this.ofQuotation(chosen) : this.ofMention(chosen);
    this.add("Offsets", `${chosen.start} to ${chosen.end}`);
    const letters = [...words];
    const short = letters.length > 120 ? `${letters.slice(0, 120).join("")}…` : words;
    const quoted = element(chosen.isQuotation ? "span" : "q", "", isolated(short));
    return [
      [element("h2", "", ...heading), element("p", "quoted", quoted, " ", element("span", "count", place))],
      this.facts,
    ];
  }

  add(label, ...value) {
    if (value[0]) this.facts.append(element("dt", "", label), element("dd", "", ...value));
  }

  goTo(target, ...label) {
    return button("reference", () => this.viewer.follow(target), ...label);
  }

  chainButton(chain) {
    return chain && this.goTo(chain.mentions[0], badge(chain), isolated(chain.name));
  }

  addConfidence({ checked, record }, meaning) {
    if (checked) this.add("Confidence", "set by you");
    else if (record.confidence !== undefined)
      this.add("Confidence", percent(record.confidence), note(` ${meaning}`));
  }

  ofQuotation(quotation) {
    const { quotations, side } = this.doc;
    this.add("Speaker", this.chainButton(living(quotation.speaker)) ?? "not known");
    this.addConfidence(quotation, "that the speaker is right");
    this.add("Spoken to", this.chainButton(living(side.chainsById.get(quotation.record.addressee))));
    const place = `${grouped(quotations.indexOf(quotation) + 1)} of ${grouped(quotations.length)}`;
    return [["Quotation"], this.doc.read(quotation.start, quotation.end), place];
  }

  ofMention(mention) {
    const { chain, home, side, record } = mention;
    const chainOf = (id) => living(side.chainsById.get(id));
    this.addVerdict(mention);
    if (mention.unresolved) this.add("Referent", "none found");
    if (!home) this.add("Changed", "added by you");
    else if (chain !== home) this.add("Was in", isolated(home.record.name || `entity ${home.number}`));
    if (chain === home || mention.checked) {
      const link = mention.parent ? "its link is right" : "it is new here";
      this.addConfidence(mention, `that this is a mention, and ${link}`);
    }
    this.addCandidates(mention);
    if (record.name_confidence !== undefined && chain === home && !mention.checked && mention.vagueness) {
      this.add(
        "Name",
        percent(record.name_confidence),
        note(" that all the links back to the name are right"),
      );
    }
    const quotation = this.doc.quotationOf(mention);
    const speaker = living(quotation?.speaker);
    if (quotation)
      this.add(
        "Said by",
        this.goTo(quotation, ...(speaker ? [badge(speaker), isolated(speaker.name)] : ["not known"])),
      );
    const profile = profileOf(chain);
    if (profile.link) this.add("Link", ...entityLink(profile.link));
    const agreement = [PERSONS[record.person], record.number, record.gender];
    this.add("Form", record.form);
    this.add("Agreement", agreement.filter((value) => value && value !== "unknown").join(", "));
    this.add("Role", record.role);
    this.add("Status", record.status);
    this.add("Type", profile.entity_type);
    this.add("Also called", ...listed(profile.aliases?.filter((alias) => alias !== chain.name)));
    this.add("Described as", ...listed(profile.descriptions));
    this.add("Inferred from", this.chainButton(chainOf(record.anchor)));
    this.add("Made up of", ...(profile.members ?? []).map((id) => this.chainButton(chainOf(id))));

    const words = mention.pieces?.map((piece) => this.doc.read(...piece)).join(" … ") ?? mention.words;
    const place = `mention ${grouped(chain.mentions.indexOf(mention) + 1)} of ${grouped(chain.mentions.length)}`;
    return [
      [badge(chain), isolated(chain.name)],
      words,
      side.title ? `${side.title.toLowerCase()} ${place}` : place,
    ];
  }

  addVerdict(mention) {
    if (mention.verdict === "missing") this.add("Mistake", "missing from the prediction");
    if (mention.verdict === "extra") this.add("Mistake", "not a mention in the gold");
    if (mention.verdict === "misplaced") {
      const { side, chain } = this.doc.partnerOf(mention);
      this.add("Mistake", `${side.title.toLowerCase()} has it in `, this.chainButton(chain));
    }
  }

  addCandidates(mention) {
    const items = mention.side.candidates(mention).map(({ start, end, probability, other }, place) => {
      const words = isolated(this.doc.read(start, end));
      const label = other?.chain ? this.goTo(other, badge(other.chain), words) : words;
      const item = element("li", "", label, element("span", "count", percent(probability)));
      if (other?.chain && other.chain !== mention.chain && !this.doc.compared) {
        const use = button("use", () => this.viewer.editor.useCandidate(place), "Use");
        use.title = `Move to ${oneLine(other.chain.name)} (${place + 1})`;
        use.setAttribute("aria-label", use.title);
        item.insertBefore(use, item.lastChild);
      }
      return item;
    });
    const meaning = "How the model split its choice. Confidence also allows for how often such choices fail.";
    if (items.length) this.add("Candidates", element("ul", "", ...items), note(meaning));
  }
}

const note = (words) => element("span", "note", words);

function listed(names = []) {
  const shown = names
    .slice(0, LISTED_NAMES)
    .flatMap((name) => ["; ", isolated(name)])
    .slice(1);
  return names.length > LISTED_NAMES ? [...shown, note(` and ${names.length - LISTED_NAMES} more`)] : shown;
}

/** Only a web address becomes a link: a knowledge base is the user's data too. */
function entityLink({ id, title, url, confidence }) {
  const label = element(/^https?:\/\//i.test(url ?? "") ? "a" : "span", "", title ?? id ?? url ?? "none");
  if (label.tagName === "A")
    Object.assign(label, { href: url, target: "_blank", rel: "noopener noreferrer" });
  const more = [title && id, confidence !== undefined && percent(confidence)].filter(Boolean);
  return [label, " ", element("span", "count", more.join(", "))];
}
