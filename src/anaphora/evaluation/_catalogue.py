"""The public corpora that can be downloaded: where each file is, at which commit, and under what licence."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from anaphora.errors import AnaphoraError

_GUM = "amir-zeldes/gum/72ce5ac"
_LITBANK = "dbamman/litbank/3e50db0"
_LITBANK_FOLD = "dbamman/lrec2020-coref/e30de53/data/litbank_tenfold_splits/0"
_GAP = "google-research-datasets/gap-coreference/83135f2"
_WINOBIAS = "uclanlp/corefBias/0bce984"
_TNE = "yanaiela/TNE/cf4a605"
_CRAFT = "UCDenver-ccp/CRAFT/2abe82b"
_NARC = "tollefj/UD-NARC/53be685/output/narc"
_WINOGRANDE = "allenai/OLMo/{}/olmo_data/oe_eval_tasks/winogrande/{}/requests.jsonl.gz"
_NAMENET = "globalwordnet/english-namenet/e799e14"

_SPLITS = ("train", "dev")
_DOCUMENT_NAME = re.compile(r"\w[\w~-]*")
_CRAFT_WITHOUT_LICENCE = "11597317 15345036 15876356 15917436 16221973 16255782 16504143 16870721".split()
_NAMENET_CLASSES = (
    "act artifact cognition communication event group location object person possession state time"
)

_Fetch = Callable[[str], bytes]
_Files = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Corpus:
    """A corpus that can be downloaded.

    `files` gives the publisher's path and ours for each file, and may fetch the lists of the splits.
    `digest` is that of the files whose paths start with one of `checked`. Those under `unchecked`
    need only be there, and the rest may be missing. The corpus's folder lies in `parent`. `commit` is the
    repository and commit that the files come from, where that is one.
    """

    summary: str
    licence: str
    credit: str
    files: Callable[[_Fetch], _Files]
    digest: str
    checked: tuple[str, ...] = ("train/", "dev/")
    unchecked: tuple[str, ...] = ()
    parent: str = ""
    commit: str = ""


def _checked(names: list[str], path: str) -> list[str]:
    """The names in a list of documents, which become file names here."""
    if not names or not all(map(_DOCUMENT_NAME.fullmatch, names)):
        raise AnaphoraError(f"{path} is not the list of documents that was expected")
    return names


def _gum_documents(fetch: _Fetch) -> _Files:
    """Each split's documents, but for those from Reddit, whose text GUM may not publish."""
    path = f"{_GUM}/splits.md"
    sections = re.split(r"(?m)^#+ *(\S+)\s*$", fetch(path).decode("utf-8", "replace"))
    lists = dict(zip(sections[1::2], sections[2::2], strict=True))
    for split in _SPLITS:
        names = _checked(re.findall(r"(?m)^\s*\* *(\S+)", lists.get(split, "")), path)
        yield from ((split, name) for name in names if "_reddit_" not in name)


def _gum(fetch: _Fetch) -> _Files:
    yield f"{_GUM}/LICENSE.txt", "LICENSE.txt"
    yield f"{_GUM}/coref/wiki_map.tab", "wiki_map.tab"
    for split, name in _gum_documents(fetch):
        yield f"{_GUM}/dep/{name}.conllu", f"{split}/{name}.conllu"


def _ontogum(fetch: _Fetch) -> _Files:
    yield f"{_GUM}/LICENSE.txt", "LICENSE.txt"
    for split, name in _gum_documents(fetch):
        for kind in ("conll", "conllu"):
            yield f"{_GUM}/coref/ontogum/{kind}/{name}.{kind}", f"{split}/{kind}/{name}.{kind}"


def _litbank(fetch: _Fetch) -> _Files:
    for split in _SPLITS:
        path = f"{_LITBANK_FOLD}/{split}.ids"
        listed = fetch(path).decode("utf-8", "replace").split()
        for name in _checked([name.removesuffix(".tsv") for name in listed], path):
            yield f"{_LITBANK}/coref/conll/{name}.conll", f"{split}/conll/{name}.conll"
            for file in (f"{name}.ann", f"{name}.txt"):
                yield f"{_LITBANK}/coref/tsv/{file}", f"{split}/tsv/{file}"
                yield f"{_LITBANK}/quotations/tsv/{file}", f"{split}/quotations/{file}"


def _gap(_: _Fetch) -> _Files:
    yield f"{_GAP}/LICENSE", "LICENSE"
    yield f"{_GAP}/gap-development.tsv", "train/gap-development.tsv"
    yield f"{_GAP}/gap-validation.tsv", "dev/gap-validation.tsv"


def _winobias(_: _Fetch) -> _Files:
    root = f"{_WINOBIAS}/WinoBias/wino"
    yield f"{_WINOBIAS}/LICENSE", "LICENSE"
    for side in ("pro", "anti"):
        for kind in ("type1", "type2"):
            text, columns = (
                f"{side}_stereotyped_{kind}.txt.dev",
                f"dev_{kind}_{side}_stereotype.v4_auto_conll",
            )
            yield f"{root}/data/{text}", f"dev/{text}"
            yield f"{root}/data/conll_format/{columns}", f"dev/{columns}"
    for name in (
        "data/female_occupations",
        "data/male_occupations",
        "generalized_swaps",
        "extra_gendered_words",
    ):
        yield f"{root}/{name}.txt", f"lists/{name.removeprefix('data/')}.txt"


def _listed(fetch: _Fetch, path: str) -> list[str]:
    return _checked(fetch(path).decode("utf-8", "replace").split(), path)


def _tne(_: _Fetch) -> _Files:
    yield f"{_TNE}/LICENSE", "LICENSE"
    yield f"{_TNE}/data/train-v1.1.jsonl.gz", "train/train.jsonl.gz"
    yield f"{_TNE}/data/dev-v1.1.jsonl.gz", "dev/dev-v1.1.jsonl.gz"


def _craft(fetch: _Fetch) -> _Files:
    yield f"{_CRAFT}/LICENSE.txt", "LICENSE.txt"
    for split in _SPLITS:
        for name in _listed(fetch, f"{_CRAFT}/articles/ids/craft-ids-{split}.txt"):
            if name not in _CRAFT_WITHOUT_LICENCE:
                yield f"{_CRAFT}/coreference-annotation/knowtator-2/{name}.xml", f"{split}/{name}.xml.gz"
                for file in (f"{name}.txt", f"{name}.copyright"):
                    yield f"{_CRAFT}/articles/txt/{file}", f"{split}/{file}"


def _narc(fetch: _Fetch) -> _Files:
    for split in _SPLITS:
        for name in _listed(fetch, f"{_NARC}/UD_SPLITS_bokmaal/{split}.txt"):
            yield f"{_NARC}/UD_NARC_MERGED_bokmaal/{split}/{name}.conllu", f"{split}/{name}.conllu.gz"


def _winogrande(_: _Fetch) -> _Files:
    yield _WINOGRANDE.format("5368d86", "train_rc_5shot"), "train/requests.jsonl.gz"
    yield _WINOGRANDE.format("d7623fb", "rc_0shot"), "dev/requests.jsonl.gz"


def _namenet(_: _Fetch) -> _Files:
    for kind in _NAMENET_CLASSES.split():
        yield f"{_NAMENET}/data/curated/noun.{kind}.yaml", f"noun.{kind}.yaml.gz"


_GUM_LICENCE = (
    "Labels: CC BY 4.0. Text by genre: CC BY (academic, conversation, court, interview, news, textbook, "
    "vlog), CC BY-SA (bio, voyage), public domain (speech), and CC BY-NC-SA, which forbids commercial use "
    "(essay, fiction, letter, podcast, whow)."
)

CORPORA = {
    "gum": Corpus(
        "English in 15 genres, with singletons, bridging and syntax",
        _GUM_LICENCE,
        "Zeldes (2017) and the annotators named in LICENSE.txt",
        _gum,
        "9ac1c95b44cdca7046d8c30010324fba",
        commit=_GUM,
    ),
    "ontogum": Corpus(
        "GUM's texts, converted to the OntoNotes scheme",
        _GUM_LICENCE,
        "Zhu, Pradhan and Zeldes (2021), and GUM's annotators",
        _ontogum,
        "0f87210b8f330c4c8b8063882c6c2768",
        commit=_GUM,
    ),
    "litbank": Corpus(
        "the openings of English novels, with quotations (fold 0)",
        "CC BY 4.0.",
        "Bamman, Lewke and Mansoor (2020); quotations by Sims and Bamman (2020)",
        _litbank,
        "7527ed041620b7efad28f61b43b174de",
        commit=_LITBANK,
    ),
    "gap": Corpus(
        "ambiguous pronouns in Wikipedia, balanced by gender",
        "Apache 2.0. The text is from Wikipedia (CC BY-SA).",
        "Webster, Recasens, Axelrod and Baldridge (2018)",
        _gap,
        "066becba0c10b91c119cb67e1b9dffb6",
        commit=_GAP,
    ),
    "winobias": Corpus(
        "sentences that test for gender bias about occupations",
        "MIT.",
        "Zhao, Wang, Yatskar, Ordonez and Chang (2018)",
        _winobias,
        "8adf09b088852f9c9ba84c22ace97291",
        commit=_WINOBIAS,
    ),
    "tne": Corpus(
        "Wikinews articles, with base noun phrases and the links between them",
        "MIT. The text is CC BY 2.5.",
        "Elazar, Basmov, Goldberg and Tsarfaty (2021)",
        _tne,
        "941a6836cbec3fb5992e46e9309ebd5b",
        commit=_TNE,
        checked=("dev/",),
        unchecked=("train/",),
    ),
    "craft": Corpus(
        "biomedical articles, but for eight that have no open licence notice",
        "Labels: CC BY 3.0. Each article's licence is in its .copyright file.",
        "the Colorado Richly Annotated Full-Text Corpus and its annotators",
        _craft,
        "b7aec646afc2e8922ccac8db0afb9cd2",
        commit=_CRAFT,
    ),
    "no_narc": Corpus(
        "Norwegian Bokmål, with singletons, bridging and syntax",
        "Coreference: CC0. Treebank: CC BY-SA 4.0.",
        "the Norwegian Anaphora Resolution Corpus and the UD Norwegian treebank, as aligned in UD-NARC",
        _narc,
        "27ee9a53e551fb95c1ef56e809fc41bb",
        commit=_NARC,
    ),
    "winogrande": Corpus(
        "sentences with a blank that takes common sense to fill (XL), as packaged for OLMo",
        "CC BY.",
        "Sakaguchi, Le Bras, Bhagavatula and Choi (2020)",
        _winogrande,
        "7acc79406687462b93c64404dac5f608",
    ),
    "namenet": Corpus(
        "named entities with glosses and Wikidata ids, for the starter knowledge base",
        "CC BY 4.0.",
        "Open English Namenet, by the Global WordNet Association",
        _namenet,
        "5dee2b83e49a30a089f0f279d0984d01",
        commit=_NAMENET,
        checked=("noun.",),
        parent="lexicons",
    ),
}
