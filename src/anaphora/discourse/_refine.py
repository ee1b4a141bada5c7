"""The `default` scheme: GUM's chains, without the phrases that do not refer."""

from __future__ import annotations

from dataclasses import dataclass

from anaphora.discourse._descriptions import Description, DescriptionFinder
from anaphora.discourse._editing import ChainEditor
from anaphora.discourse._entities import describe_mention
from anaphora.discourse._expletives import cleft_focus, extraposed
from anaphora.discourse._generic import generic_you
from anaphora.discourse._kinds import category_links
from anaphora.discourse._spans import halves, has_possessive_ending
from anaphora.document import Chain, Document, Mention, NonReferring, Span
from anaphora.english import Tree

# The model kept two chains apart over this many names each, and one sentence does not overrule that.
_WELL_NAMED = 3


def refine(doc: Document, tree: Tree, expletives: list[int]) -> list[tuple[Chain, Mention]]:
    """Move what does not refer from the chains to `doc.non_referring`, and renumber the chains.

    The mentions must have their own features. Returns the descriptions, each with its chain.
    """
    editor = ChainEditor(doc)
    merger = _Merger(doc, editor)
    found = []
    for mention in doc.mentions:
        if mention.text.isalnum():
            continue
        if mention.form != "pronoun" and not editor.is_removed(mention):
            found += _trim(doc, tree, editor, merger, mention)
    for mention in generic_you(doc, tree):
        editor.remove(mention)
        doc.non_referring.append(NonReferring(mention.start, mention.end, mention.text, "generic"))
    _remove_expletives(doc, tree, editor, expletives)
    for category, kind in category_links(doc, tree, editor):
        merger.join(category, kind)
    left = [mention for mention in doc.mentions if not editor.is_removed(mention)]
    found += DescriptionFinder(tree, left, editor.chain_of)
    descriptions = _detach(found, editor, merger)
    editor.finish()
    return _record(doc, editor, descriptions)


def _remove_expletives(doc: Document, tree: Tree, editor: ChainEditor, expletives: list[int]) -> None:
    """Remove them, with the clauses that are mentions only for their sake."""
    if not expletives:
        return
    by_head = {mention.head: mention for chain in doc.chains for mention in chain.mentions}
    for number in expletives:
        if it := editor.at(doc.words[number].start, doc.words[number].end):
            editor.remove(it)
            if clause := extraposed(tree, number, doc.chains[editor.entity(it)].mentions):
                editor.remove(clause)
        if (predicate := tree.parent(number)) is None or tree.lower(number) != "it":
            continue
        for word in tree.children(predicate, "csubj"):
            if (clause := by_head.get(word)) and len(doc.chains[editor.entity(clause)].mentions) == 1:
                editor.remove(clause)
        focus = by_head.get(predicate)
        if focus and not editor.is_removed(focus) and (span := cleft_focus(tree, focus)):
            editor.cut(focus, *span)


def _trim(
    doc: Document, tree: Tree, editor: ChainEditor, merger: _Merger, mention: Mention
) -> list[Description]:
    """Cut a possessive ending and a description off a mention, and return the description."""

    def cut(span: Span) -> Mention:
        kept = editor.cut(mention, *span)
        if kept is not mention:
            merger.join(mention, kept)
        return kept

    if (
        has_possessive_ending(tree, mention)
        and cut((mention.first_word, mention.end_word - 1)) is not mention
    ):
        return []
    parts = halves(tree, mention)
    if parts is None:
        return []
    name_span, phrase_span = parts
    entity_type, role = mention.entity_type, mention.role
    name = cut(name_span)
    describe_mention(doc, tree, name)
    name.role = role
    merger.note(name)
    phrase = doc.mention_of_words(*phrase_span)
    is_prenominal = phrase_span[1] == name_span[0]
    phrase.entity_type, phrase.head = entity_type, phrase_span[1] - 1 if is_prenominal else None
    describe_mention(doc, tree, phrase)
    editor.chain_of[id(phrase)] = editor.chain_of[id(name)]
    return [Description(phrase, name, "prenominal" if is_prenominal else "appositive")]


def _detach(found: list[Description], editor: ChainEditor, merger: _Merger) -> list[Description]:
    """Take the descriptions out of the chains, and return those taken.

    Other mentions that the model linked to a description go to its host, if they can be that entity. A
    chain goes to one host at most: two people who are each "a chemist" stay two.
    """
    claimed = {
        editor.chain_of[id(d.phrase)]
        for d in found
        if d.host is not None and editor.chain_of[id(d.phrase)] == editor.chain_of[id(d.host)]
    }
    taken = []
    for description in found:
        phrase = editor.at(description.phrase.start, description.phrase.end) or description.phrase
        host = editor.heir(description.host)
        if editor.is_removed(phrase) or host is phrase:
            continue
        own = editor.chain_of[id(phrase)]
        is_apart = host is None or editor.entity(phrase) != editor.entity(host)
        is_anaphoric = is_apart and phrase.status == "old" and phrase.form == "definite"
        if is_anaphoric and not description.asserted:
            continue  # "Ben is not the thief" speaks of a thief who is known.
        if host is not None and is_apart and description.asserted and own not in claimed:
            if phrase.status != "old" or phrase.form != "indefinite":
                merger.join(phrase, host)
            claimed.add(own)
        if description.refers:
            continue
        if host is not None and phrase.start < host.start and not is_apart:
            _inherit(host, phrase)
        editor.remove(phrase, host if description.asserted else None)
        taken.append(description)
    return taken


def _inherit(name: Mention, phrase: Mention) -> None:
    """A name that follows its description takes over the link that the model made for the pair."""
    if phrase.confidence is None and not phrase.candidates:
        return
    name.candidates, name.status, name.anchor = phrase.candidates, phrase.status, phrase.anchor
    if name.status == "inferable" and name.anchor is None:
        name.status = None
    if name.confidence is not None and phrase.confidence is not None:
        name.confidence = min(name.confidence, phrase.confidence)


def _record(doc: Document, editor: ChainEditor, found: list[Description]) -> list[tuple[Chain, Mention]]:
    """List the descriptions on the document and on their chains, leaving out the parts of a listed one."""
    described = []
    texts: dict[int, dict[str, str]] = {}
    covered: dict[int | None, int] = {}
    for description in sorted(found, key=lambda d: (d.phrase.start, -d.phrase.end)):
        phrase = description.phrase
        chain = editor.final_id(description.host) if description.asserted else None
        if chain is not None:
            described.append((doc.chains[chain], phrase))
        if phrase.end <= covered.get(chain, 0):
            continue
        covered[chain] = phrase.end
        doc.non_referring.append(
            NonReferring(phrase.start, phrase.end, phrase.text, description.reason, chain)
        )
        if chain is not None:
            text = " ".join(phrase.text.split())
            texts.setdefault(chain, {}).setdefault(text.lower(), text)
    for chain_id, own in texts.items():
        doc.chains[chain_id].descriptions += own.values()
    doc.non_referring.sort(key=lambda phrase: (phrase.start, -phrase.end))
    return described


@dataclass(slots=True)
class _Profile:
    """The name words and the genders in a chain, and how often it is named."""

    names: set[str]
    genders: set[str]
    uses: int = 0

    def add(self, mention: Mention) -> None:
        if mention.form == "name":
            self.uses += 1
            self.names.update(word for word in mention.text.split() if word[0].isupper() and word != "The")
        if mention.gender is not None and mention.gender != "unknown":
            self.genders.add(mention.gender)


class _Merger:
    """Joins two chains unless their names, genders or types show that they are two entities."""

    def __init__(self, doc: Document, editor: ChainEditor) -> None:
        self._chains: list[Chain] = doc.chains
        self._editor = editor
        self._profiles: dict[int, _Profile] = {}

    def _profile(self, number: int) -> _Profile:
        if number not in self._profiles:
            self._profiles[number] = profile = _Profile(set(), set())
            for mention in self._chains[number].mentions:
                profile.add(mention)
        return self._profiles[number]

    def note(self, mention: Mention) -> None:
        """Take account of a mention that has turned out to be a name."""
        self._profile(self._editor.entity(mention)).add(mention)

    def join(self, mention: Mention, host: Mention) -> None:
        source, target = self._editor.entity(mention), self._editor.entity(host)
        if source == target or mention.entity_type != host.entity_type:
            return
        a, b = self._profile(source), self._profile(target)
        if min(a.uses, b.uses) >= _WELL_NAMED:
            return
        if any(x and y and x.isdisjoint(y) for x, y in ((a.names, b.names), (a.genders, b.genders))):
            return
        self._editor.merge(source, target)
        b.names |= a.names
        b.genders |= a.genders
        b.uses += a.uses
