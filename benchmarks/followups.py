"""Fit the model for follow-up questions, and measure it against people's rewrites.

    python benchmarks/followups.py DATA [--fit] [--ablate]

DATA has the folders `cast`, `canard` and `cqr`. The model is fitted on `followups.txt` alone; `--fit` stores
its weights in the package. A rewrite matches if only case, articles and punctuation differ.
"""

import argparse
import gzip
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

import anaphora
from anaphora.followup._cues import Cues, History
from anaphora.followup._slots import slots
from anaphora.followup._standalone import THRESHOLD, WEIGHTS, name_of, rewritten
from anaphora.followup._talk import Talk, Turn, recent

HERE = Path(__file__).parent
PENALTY = 0.5
PRONOUN = re.compile(r"\b(?:it|its|they|them|their|he|him|his|she|her)\b", re.IGNORECASE)
LABEL = re.compile(r"\{([^={}]*)=([^{}]*)\}")

Case = tuple[list[Turn], str]
Example = tuple[list[Cues], list[bool]]


def plain(text: str) -> list[str]:
    return [word for word in re.sub(r"[^\w\s]", "", text.lower()).split() if word not in ("a", "an", "the")]


def lines(name: str) -> list[str]:
    return [line for line in (HERE / name).read_text("utf-8").splitlines() if not line.startswith("#")]


def examples(line: str, read: Callable[[list[Turn]], Talk]) -> Iterator[Example]:
    """For each slot of a marked conversation, the cues of its choices and which of them are right."""
    marked = [("assistant", t[2:]) if t[0] == ">" else ("user", t) for t in line.split(" | ")]
    turns = [(speaker, LABEL.sub(r"\1", text)) for speaker, text in marked]
    for count in (n + 1 for n, (speaker, _) in enumerate(turns) if speaker == "user"):
        if not re.search(
            rf"(?i){PRONOUN.pattern}|\{{|\b(?:ones?|th(?:is|at|ese|ere))\b", marked[count - 1][1]
        ):
            continue
        talk = read(turns[:count])
        meant = {
            start + len(LABEL.sub(r"\1", text[: label.end()])): [plain(n) for n in label[2].split("/")]
            for (start, _), (_, text) in zip(talk.places, marked, strict=False)
            for label in LABEL.finditer(text)
        }
        history = History(talk)
        for slot in slots(talk):
            names, choices = meant.get(talk.doc.words[slot.end - 1].end), history.choices(slot)
            right = [
                bool(t and names and plain(name_of(talk, t)) in names) or not (t or names) for t, _ in choices
            ]
            history.settle(slot, choices[right.index(True)][0] if any(right) else None)
            if any(right) and talk.turn(slot.first) == count - 1:
                yield [cues for _, cues in choices], right


def fit(given: list[Example], without: str | None = None) -> dict[str, float]:
    """The weights that make the right choices likeliest, with an L2 penalty."""
    rows = [cues for choices, _ in given for cues in choices]
    names = sorted({name for cues in rows for name in cues if name.partition(":")[0] != without})
    table = sparse.csr_array(np.array([[cues.get(name, 0) for name in names] for cues in rows]))
    slot = np.repeat(np.arange(len(given)), [len(right) for _, right in given])
    right = np.concatenate([right for _, right in given])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(table @ weights)
        whole, good = np.bincount(slot, odds), np.bincount(slot, odds * right)
        slope = table.T @ (odds / whole[slot] - odds * right / good[slot]) + PENALTY * weights
        return np.log(whole / good).sum() + PENALTY * weights @ weights / 2, slope

    best = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, best.round(3).tolist(), strict=True))


def cross_validated(given: list[Example], without: str | None) -> float:
    hits = 0
    for start, end in pairwise(len(given) * fold // 4 for fold in range(5)):
        weights = fit(given[:start] + given[end:], without)
        for choices, right in given[start:end]:
            hits += right[
                np.argmax([sum(weights.get(n, 0) * cue for n, cue in cues.items()) for cues in choices])
            ]
    return hits / len(given)


def cast(folder: Path, year: int) -> Iterator[Case]:
    """The user's questions alone. The 2019 file has no rewrites, so ours are used."""
    ours = dict(line.split(" ", 1) for line in lines("followups_2019.txt"))
    name = "train_topics_v1.0.json" if year == 2019 else f"{year}_manual_evaluation_topics_v1.0.json"
    for topic in json.loads((folder / name).read_text("utf-8")):
        turns = [("user", turn["raw_utterance"].strip()) for turn in topic["turn"]]
        for count, turn in enumerate(topic["turn"], 1):
            wanted = turn.get("manual_rewritten_utterance", turn["raw_utterance"])
            if year == 2019 and (change := ours.get(f"{topic['number']}.{count}")):
                old, _, new = change.partition("=")
                wanted = (
                    f"{wanted} {old[1:]}" if old[0] == "+" else re.sub(rf"\b{old}\b", new, wanted, count=1)
                )
            yield turns[:count], wanted


def canard(folder: Path) -> Iterator[Case]:
    """Every fifth question. The article's and the section's titles are the user's first turns."""
    with gzip.open(folder / "dev.json.gz") as file:
        for item in json.load(file)[::5]:
            said = enumerate([*item["History"], item["Question"]])
            yield [("assistant" if n > 2 and n % 2 else "user", text) for n, text in said], item["Rewrite"]


def cqr(folder: Path) -> Iterator[Case]:
    with gzip.open(folder / "cqr_kvret_dev_public.json.gz") as file:
        for dialogue in (item["dialogue"] for item in json.load(file)):
            turns = [(turn["turn"], turn["data"]["utterance"]) for turn in dialogue]
            for given in (turn.get("reformulation") or {} for turn in dialogue):
                if given.get("reformulated_utt"):
                    yield turns[: given["base_utt_idx"] + 1], given["reformulated_utt"]


def row(label: str, cases: list[Case], rewrite: Callable[[list[Turn]], str]) -> None:
    pronouns, others, whole = [], [], []
    for turns, wanted in cases:
        matches = plain(rewrite(turns)) == plain(wanted)
        if plain(turns[-1][1]) == plain(wanted):
            whole.append(not matches)
        else:
            (pronouns if PRONOUN.search(turns[-1][1]) else others).append(matches)
    cells = (f"{np.mean(each):.1%} of {len(each)}" if each else "" for each in (pronouns, others, whole))
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--ablate", action="store_true", help="refit without each group of cues")
    args = parser.parse_args()
    resolver = anaphora.load(threads=1)
    remembered = cache(lambda turns: Talk(turns, resolver))

    def read(turns: list[Turn]) -> Talk:
        return remembered(tuple(turns))

    def by(weights: dict[str, float]) -> Callable[[list[Turn]], str]:
        return lambda turns: rewritten(read(recent(turns)), weights, THRESHOLD).text

    def by_resolver(turns: list[Turn]) -> str:
        talk = read(recent(turns))
        result = anaphora.rewrite(talk.doc)
        return result.text[result.to_rewritten(talk.places[-1][0]) :]

    given = (
        [each for line in lines("followups.txt") for each in examples(line, read)]
        if args.fit or args.ablate
        else []
    )
    if args.fit:
        WEIGHTS.write_text(json.dumps({"format": 1, "weights": fit(given)}, indent=0) + "\n", "utf-8")
    weights = json.loads(WEIGHTS.read_text("utf-8"))["weights"]
    sets = {f"CAsT {year}": list(cast(args.data / "cast/dev", year)) for year in (2019, 2020, 2021)}
    sets |= {"CANARD": list(canard(args.data / "canard/dev")), "CQR": list(cqr(args.data / "cqr/dev"))}
    print("| Questions | With a pronoun, matched | Other incomplete, matched | Whole, changed |")
    for name, cases in sets.items():
        row(name, cases, by(weights))
        row(f"{name}, by `rewrite`", cases, by_resolver)
    if args.ablate:
        print("| Without | Our own slots right, in 4-fold cross-validation | CANARD, as above |")
        for group in (None, *sorted({name.partition(":")[0] for name in weights})):
            row(
                f"{group} | {cross_validated(given, group):.1%} of {len(given)}",
                sets["CANARD"],
                by(fit(given, group)),
            )


if __name__ == "__main__":
    main()
