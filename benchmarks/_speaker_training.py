"""Make examples for the model of speakers, and fit its weights to them.

An example is a scene in which some speech tags and vocatives are hidden. The weights make what was hidden
likely, summed over all that the other turns may have been. So turns that have no tag teach too: they must
lead from one tagged turn to the next.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from anaphora.document import Document
from anaphora.english import pronoun
from anaphora.speakers._exchange import ADDRESSEE, MOVES, SPEAKER, matches, pairs
from anaphora.speakers._features import LIKELY, Scene, read_scene
from anaphora.speakers._model import SpeakerModel
from anaphora.speakers._people import NARRATOR, NOBODY, People
from anaphora.speakers._turns import Turn

HIDDEN = "training: hidden"
"""A cue that only examples have. It takes up what is peculiar to turns whose tag was taken away."""
UNLINKED = -1
DRAWS, TAGS, VOCATIVES = 4, 0.35, 0.4
"""How many examples a text gives, and the shares of its tags and vocatives that each of them hides."""
EXCERPT, ABSENT = 5, 0.1
"""The most turns in an excerpt. A short text names its people, so few answers that it lacks are kept."""
UNITS, EPOCHS, RATE, DECAY = 24, 3, 0.01, 0.05
RUN, BATCH = 24, 32
"""A step takes `BATCH` runs of `RUN` turns."""


@dataclass
class Example:
    """`labels[turn, candidate]` has the log-odds of speaker and addressee that the scene does not show."""

    scene: Scene
    labels: np.ndarray


def hidden_examples(people: People, turns: list[Turn], random: np.random.Generator) -> Iterator[Example]:
    """The whole text several times over, then excerpts of a few turns, which are like short texts."""
    seen = people.sightings
    for _ in range(DRAWS):
        yield _hide(people, turns, seen, 1, random)
    for first in range(0, len(turns), EXCERPT):
        few = turns[first : first + random.integers(1, EXCERPT + 1)]
        start = max(turns[first - 1].end if first else 0, few[0].first - random.integers(10, 120))
        near = seen[(seen["word"] >= start) & (seen["word"] < few[-1].end)]
        example = _hide(people, few, near, ABSENT, random)
        if example.labels.any():
            yield example


def _hide(
    people: People, turns: list[Turn], sightings: np.ndarray, absent: float, random: np.random.Generator
) -> Example:
    """Half of the hidden tags become an unlinked *he* or *she*, and the rest go altogether.

    `absent` is the share of the answers that are kept where the person is then no candidate.
    """
    page = people.page
    people.numbers[UNLINKED] = UNLINKED
    shown, gone, answers = [], [], []
    for number, turn in enumerate(map(replace, turns)):
        tag = turn.tag
        if tag and (people.is_sure(tag) or not pronoun(tag.text)) and random.random() < TAGS:
            person = people.of(tag)
            answers.append((number, SPEAKER, person, 6 if people.is_sure(tag) else 2.5))
            # The paragraph's later pronouns were linked with the tag in sight.
            rest = page.within(tag.first_word, page.paragraph(tag.first_word)[1])
            gone += [
                m.first_word for m in rest if people.of(m) == person and not page.is_quoted(m.first_word)
            ]
            if person != NARRATOR and random.random() < 0.5:
                turn.tag = replace(tag, text="she" if random.random() < people.feminine[person] else "he")
                page.chain_of[id(turn.tag)] = UNLINKED
            else:
                turn.tag = turn.told = None
        names = [mention for mention in turn.called if people.is_sure(mention)]
        if names and random.random() < VOCATIVES:
            answers.append((number, ADDRESSEE, people.of(names[0]), LIKELY))
            gone += [mention.first_word for mention in turn.called]
            turn.called = []
        shown.append(turn)
    scene = read_scene(people, shown, sightings[~np.isin(sightings["word"], gone)], [NOBODY] * len(turns))
    labels, scene.turns[HIDDEN] = np.zeros_like(scene.stated), np.zeros(len(turns))
    for number, role, person, odds in answers:
        place = np.argmax(scene.candidates[number] == person)
        labels[number, place, role] = odds * (place > 0 or random.random() < absent)
        scene.people["links: i" if role == SPEAKER else "links: you"][number] = 0
        scene.turns[HIDDEN][number] += role == SPEAKER
    return Example(scene, labels)


def labelled_example(people: People, turns: list[Turn], gold: Document) -> Example:
    """A scene with a corpus's speakers. A person stands for the entity of most of its mentions."""
    page = people.page
    entities = {(m.start, m.end): chain.id for chain in gold.chains for m in chain.mentions}
    votes = defaultdict(Counter)
    for mention in page.mentions:
        if (entity := entities.get((mention.start, mention.end))) is not None:
            votes[people.of(mention)][entity] += 1
    meant = {person: own.most_common(1)[0][0] for person, own in votes.items()}
    scene = read_scene(people, turns, people.sightings, [NOBODY] * len(turns))
    scene.turns[HIDDEN] = np.zeros(len(turns))
    labels = np.zeros_like(scene.stated)
    for number, turn in enumerate(turns):
        start, end = page.offsets(turn.quotations[0])
        said = [
            q.speaker for q in gold.quotations if q.start < end and start < q.end and q.speaker is not None
        ]
        if said:
            is_right = np.array([meant.get(person) == said[0] for person in scene.candidates[number]])
            is_right[0] = not is_right.any()
            labels[number, is_right, 0] = 6
    return Example(scene, labels)


def fit(examples: list[Example], seed: int, without: tuple[str, ...] = ()) -> SpeakerModel:
    """Minimise the labels' negative log-likelihood with Adam. `without` names groups of cues to leave out."""
    random = np.random.default_rng(seed)
    first = examples[0].scene
    names = (
        [name for name in cues if name.partition(":")[0] not in without]
        for cues in (first.people, first.turns)
    )
    model = SpeakerModel(*names, {})
    model.weights = _initial(len(model.people), len(model.turns), UNITS, random)
    columns = [
        (*model.inputs(each.scene), each.scene.candidates + (number << 24), each.scene.stated, each.labels)
        for number, each in enumerate(examples)
    ]
    data = [np.concatenate(column) for column in zip(*columns, strict=True)]
    size = len(data[0])
    steps = EPOCHS * size // (RUN * BATCH) + 1
    mean, square = ({name: np.zeros_like(w) for name, w in model.weights.items()} for _ in range(2))
    for step in range(1, steps + 1):
        rows = (np.arange(RUN)[:, None] + random.integers(size, size=BATCH)) % size
        rate = RATE * (1 - step / (steps + 1))
        for name, gradient in _gradients(model, *(column[rows] for column in data)).items():
            mean[name] += 0.1 * (gradient - mean[name])
            square[name] += 0.01 * (gradient**2 - square[name])
            change = mean[name] / (1 - 0.9**step) / (np.sqrt(square[name] / (1 - 0.99**step)) + 1e-3)
            model.weights[name] -= rate * (change + DECAY * model.weights[name] * ("bias" not in name))
    if HIDDEN in model.turns:
        for name in ("context", "turns", "direct moves"):
            model.weights[name] = np.delete(model.weights[name], model.turns.index(HIDDEN), 0)
        model.turns.remove(HIDDEN)
    return model


def averaged(models: list[SpeakerModel]) -> SpeakerModel:
    """One model whose scores are the mean of theirs: its hidden layers are theirs side by side."""
    weights = {}
    for name in models[0].weights:
        own = [model.weights[name] for model in models]
        if name.startswith("direct") or name == "moves bias":
            weights[name] = np.mean(own, 0)
        elif name in ("roles", "moves"):
            weights[name] = np.concatenate(own) / len(models)
        else:
            weights[name] = np.concatenate(own, -1)
    return replace(models[0], weights=weights)


def _initial(people: int, turns: int, units: int, random: np.random.Generator) -> dict[str, np.ndarray]:
    shapes = {
        "people": (people, units),
        "context": (turns, units),
        "turns": (turns, units),
        "roles": (units, 2),
        "moves": (units, len(MOVES)),
    }
    weights = {name: random.normal(0, 0.1, shape) for name, shape in shapes.items()}
    weights |= {"people bias": np.zeros(units), "turns bias": np.zeros(units)}
    weights |= {"direct roles": np.zeros((people, 2)), "direct moves": np.zeros((turns, len(MOVES)))}
    # Replies start as the likeliest move, which settles what the unlabelled turns' states mean.
    weights["moves bias"] = np.array([0, 3, -3, -2, -2, -3, -4.0])
    return {name: each.astype(np.float32) for name, each in weights.items()}


def _expected(candidates: np.ndarray, roles: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities of each candidate's roles and of each turn's moves."""
    both, ahead, behind = pairs(candidates, roles, moves)
    same, before = matches(candidates), np.roll(ahead, 1, 0)
    before[0] = 0
    kept = same.mT @ before @ same
    spoke, heard = (before.sum(axis)[..., None, :] @ same for axis in (-1, -2))
    ways = (kept, kept.mT, spoke.mT, heard.mT, spoke, heard, 1)
    taken = np.stack([(way * behind).sum((-2, -1)) for way in ways], -1) * np.exp(
        moves - moves.max(-1, keepdims=True)
    )
    return np.stack([both.sum(-1), both.sum(-2)], -1), taken / taken.sum(-1, keepdims=True)


def _gradients(model: SpeakerModel, *batch: np.ndarray) -> dict[str, np.ndarray]:
    people, turns, candidates, stated, labels = batch
    w = model.weights
    roles, moves, of_people, of_turns = model.score(people, turns)
    free, told = (_expected(candidates, roles + stated + extra, moves.astype(float)) for extra in (0, labels))
    d_roles, d_moves = ((a - b).astype(np.float32) for a, b in zip(free, told, strict=True))
    d_people, d_turns = d_roles @ w["roles"].T * (of_people > 0), d_moves @ w["moves"].T * (of_turns > 0)

    def outer(inputs: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return inputs.reshape(-1, inputs.shape[-1]).T @ errors.reshape(-1, errors.shape[-1])

    return {
        "people": outer(people, d_people),
        "context": outer(turns, d_people.sum(-2)),
        "people bias": d_people.sum((0, 1, 2)),
        "roles": outer(of_people, d_roles),
        "direct roles": outer(people, d_roles),
        "turns": outer(turns, d_turns),
        "turns bias": d_turns.sum((0, 1)),
        "moves": outer(of_turns, d_moves),
        "direct moves": outer(turns, d_moves),
        "moves bias": d_moves.sum((0, 1)),
    }
