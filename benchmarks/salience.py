"""Compare `Chain.salience` with GUM's labels, or fit its weights.

    python benchmarks/salience.py corpora/gum/dev
    python benchmarks/salience.py corpora/gum/train --fit

GUM says for each entity which of five summaries of the document mention it. Gold chains are rated, so
the figures are those of the formula alone. The script also checks the split of new mentions into
brand-new and unused against the entities that GUM links to Wikipedia. Fitting leaves out the
non-commercial genres.
"""

import argparse
from collections import Counter

import numpy as np
from _licences import NON_COMMERCIAL

from anaphora import Chain, Document, formats
from anaphora._logistic import fit_logistic
from anaphora.discourse import describe
from anaphora.discourse._salience import salience_features

TOP = 5


def summary_share(chain: Chain) -> float:
    """The share of the summaries that mention the entity."""
    marks = chain.mentions[0].attributes["salience"]
    return marks.count("s") / len(marks)


def print_ranking(name: str, docs: list[Document], scores: list[np.ndarray]) -> None:
    shares = [np.array([summary_share(chain) for chain in doc.chains]) for doc in docs]
    pairs = list(zip(scores, shares, strict=True))
    correlation = np.mean([np.corrcoef(score, share)[0, 1] for score, share in pairs])
    top = np.mean([share[np.argsort(-score, kind="stable")[:TOP]] > 0 for score, share in pairs])
    print(f"{name:18} correlation {correlation:.2f}; {top:.0%} of the top {TOP} are in a summary")


def print_statuses(docs: list[Document]) -> None:
    firsts = [chain.mentions[0] for doc in docs for chain in doc.chains]
    total = Counter(mention.status for mention in firsts)
    known = Counter(mention.status for mention in firsts if mention.attributes.get("identity"))
    for status in ("unused", "brand-new"):
        print(f"{status:18} {total[status]} first mentions, {known[status] / total[status]:.0%} in Wikipedia")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", help="a folder of GUM's CoNLL-U files")
    parser.add_argument("--fit", action="store_true", help="print weights for discourse/_salience.py")
    args = parser.parse_args()
    docs = [
        doc for doc in formats.read(args.corpus) if not (args.fit and str(doc.id).startswith(NON_COMMERCIAL))
    ]
    for doc in docs:
        for mention in doc.mentions:
            if mention.attributes.get("infstat") == "new":
                mention.status = None
        describe(doc)
    if args.fit:
        rows = np.array([row for doc in docs for row in salience_features(doc)], float)
        shares = np.array([summary_share(chain) for doc in docs for chain in doc.chains])
        print(tuple(fit_logistic(rows, shares).round(2).tolist()))
        return
    print_ranking("salience", docs, [np.array([chain.salience for chain in doc.chains]) for doc in docs])
    print_ranking(
        "number of mentions", docs, [np.array([len(c.mentions) for c in doc.chains]) for doc in docs]
    )
    print_statuses(docs)


if __name__ == "__main__":
    main()
