"""`anaphora explain`: the candidates and the evidence for mentions' links."""

from __future__ import annotations

import argparse
import json

from anaphora.cli import _io
from anaphora.cli._progress import say
from anaphora.discourse import Explainer
from anaphora.document import Document, Mention, NonReferring
from anaphora.english import pronoun
from anaphora.errors import InputError
from anaphora.view import printable

EXAMPLE = 'echo "Marta met Ben, and she thanked him." | anaphora explain --mention she'

_Phrase = Mention | NonReferring


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    _io.add_output_option(parser)
    parser.add_argument("--json", action="store_true", help="write JSON Lines, an explanation a line")
    which = parser.add_argument_group("what to explain (default: every personal pronoun)")
    choice = which.add_mutually_exclusive_group()
    choice.add_argument("--mention", metavar="TEXT", help="every mention with this text, in any letter case")
    choice.add_argument(
        "--at", type=int, metavar="OFFSET", help="the shortest mention over this character, from 0"
    )
    choice.add_argument("--all", action="store_true", help="every mention and every non-referring phrase")
    _io.add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    batch = _io.Batch(args)
    explained = 0
    with _io.open_output(args) as write:
        for doc in batch.resolved(keep_chains=True):
            explainer = Explainer(doc)
            for number, phrase in enumerate(_chosen(doc, args)):
                explanation = explainer(phrase)
                if args.json:
                    write(json.dumps({"document": doc.id} | explanation.to_dict(), ensure_ascii=False) + "\n")
                else:
                    title = f"# {printable(doc.id)}\n" if doc.id and not number else ""
                    write(("\n" if explained else "") + f"{title}{explanation}\n")
                explained += 1
        if not explained and args.mention is not None:
            raise InputError(f"no mention is {args.mention!r}; --all shows those there are")
        if not explained and args.at is not None:
            raise InputError(f"no mention covers character {args.at}; --all shows those there are")
    if not explained:
        say("anaphora: found no mention" if args.all else "anaphora: found no pronoun; try --all")
    return batch.status


def _chosen(doc: Document, args: argparse.Namespace) -> list[_Phrase]:
    mentions = doc.mentions
    spans = {(mention.start, mention.end) for mention in mentions}
    phrases: list[_Phrase] = [*mentions, *(p for p in doc.non_referring if (p.start, p.end) not in spans)]
    phrases.sort(key=lambda phrase: (phrase.start, -phrase.end))
    if args.at is not None:
        over = [phrase for phrase in phrases if phrase.start <= args.at < phrase.end]
        return sorted(over, key=lambda phrase: phrase.end - phrase.start)[:1]
    if args.mention is not None:
        wanted = args.mention.casefold().split()
        return [phrase for phrase in phrases if phrase.text.casefold().split() == wanted]
    return [phrase for phrase in phrases if args.all or pronoun(phrase.text)]
