"""The `default` scheme: GUM's chains, without the phrases that do not refer."""

from __future__ import annotations

from collections.abc import Collection

from anaphora.discourse._descriptions import Description, DescriptionFinder
from anaphora.discourse._editing import ChainEditor
from anaphora.discourse._entities import describe_mention
from anaphora.discourse._expletives import cleft_focus, extraposed
from anaphora.discourse._spans import halves, has_possessive_ending
from anaphora.document import Chain, Document, Mention, NonReferring, Span
from anaphora.english import Tree, wording
from anaphora.speakers import generic_you


def project(
    doc: Document, tree: Tree, expletives: list[int], fixed: Collection[Span]
) -> list[tuple[Chain, Mention]]:
    """Move what does not refer from the chains to `doc.non_referring`, and renumber the chains.

    The mentions must have their own features. Returns the descriptions, each with its chain.
    """
    editor = ChainEditor(doc, fixed)
    found = []
    for mention in doc.mentions:
        if mention.text.isalnum() or editor.is_fixed(mention):
            continue
        if mention.form != "pronoun" and not editor.is_removed(mention):
            found += _trim(doc, tree, editor, mention)
    for mention in generic_you(doc, tree):
        if editor.remove(mention):
            doc.non_referring.append(NonReferring(mention.start, mention.end, mention.text, "generic"))
    _remove_expletives(doc, tree, editor, expletives)
    left = [mention for mention in doc.mentions if not editor.is_removed(mention)]
    found += DescriptionFinder(tree, left, editor.chain_of)
    descriptions = _detach(found, editor)
    editor.finish()
    return _record(doc, editor, descriptions)


def project_by_tree(doc: Document, tree: Tree, fixed: Collection[Span]) -> list[tuple[Chain, Mention]]:
    """Like `project`, for any language. We cannot read its *not*, so the model's link says what holds."""
    editor = ChainEditor(doc, fixed)
    found = list(DescriptionFinder(tree, doc.mentions, editor.chain_of))
    for each in found:
        each.asserted = each.host is not None and editor.entity(each.host) == editor.entity(each.phrase)
    descriptions = _detach([each for each in found if each.asserted or each.reason == "predicative"], editor)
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
        if (
            focus
            and not (editor.is_removed(focus) or editor.is_fixed(focus))
            and (span := cleft_focus(tree, focus))
        ):
            editor.cut(focus, *span)


def _trim(doc: Document, tree: Tree, editor: ChainEditor, mention: Mention) -> list[Description]:
    """Cut a possessive ending and a description off a mention, and return the description."""
    if (
        has_possessive_ending(tree, mention)
        and editor.cut(mention, mention.first_word, mention.end_word - 1) is not mention
    ):
        return []
    parts = halves(tree, mention)
    if parts is None:
        return []
    name_span, phrase_span = parts
    entity_type, role = mention.entity_type, mention.role
    name = editor.cut(mention, *name_span)
    describe_mention(doc, tree, name)
    name.role = role
    phrase = doc.mention_of_words(*phrase_span)
    is_prenominal = phrase_span[1] == name_span[0]
    phrase.entity_type, phrase.head = entity_type, phrase_span[1] - 1 if is_prenominal else None
    describe_mention(doc, tree, phrase)
    editor.chain_of[id(phrase)] = editor.chain_of[id(name)]
    return [Description(phrase, name, "prenominal" if is_prenominal else "appositive")]


def _detach(found: list[Description], editor: ChainEditor) -> list[Description]:
    """Take the descriptions out of the chains, and return those taken."""
    taken = []
    for description in found:
        phrase = editor.at(description.phrase.start, description.phrase.end) or description.phrase
        host = editor.heir(description.host)
        if editor.is_removed(phrase) or editor.is_fixed(phrase) or host is phrase:
            continue
        is_apart = host is None or editor.entity(phrase) != editor.entity(host)
        is_anaphoric = is_apart and phrase.status == "old" and phrase.form == "definite"
        if is_anaphoric and not description.asserted:
            continue  # "Ben is not the thief" speaks of a thief who is known.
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
            text = wording(doc, phrase)
            texts.setdefault(chain, {}).setdefault(text.lower(), text)
    for chain_id, own in texts.items():
        doc.chains[chain_id].descriptions += own.values()
    doc.non_referring.sort(key=lambda phrase: (phrase.start, -phrase.end))
    return described
