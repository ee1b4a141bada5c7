"""Implicit causality: after *Ana envied Bea because*, readers expect Bea, and after *annoyed*, Ana.

The verbs are listed by their class of meaning (model-labelled), not by ratings from experiments.
"""

from __future__ import annotations

import re
from itertools import pairwise

from anaphora.winograd._question import Question
from anaphora.winograd._words import split, stem

_SUBJECT, _OBJECT = 0, 1
# For each class: its verbs, whom an explanation is about, and whom a consequence is about.
_CLASSES = (
    (  # The subject causes a feeling in the object.
        """aggravate alarm amaze amuse anger annoy appal astonish astound attract baffle bewilder bore bother
        captivate charm concern confuse dazzle delight depress disappoint discourage disgust dismay distract
        distress disturb embarrass enchant enrage entertain exasperate excite fascinate frighten frustrate
        horrify humiliate impress infuriate inspire intimidate intrigue irritate offend please provoke puzzle
        repel sadden scare shock startle stun surprise terrify thrill trouble unsettle upset worry""",
        _SUBJECT,
        _OBJECT,
    ),
    (  # The subject has a feeling about the object.
        """abhor admire adore appreciate believe cherish despise detest disdain dislike distrust dread envy
        fancy fear hate idolise idolize like loathe love miss mistrust mourn notice pity prefer resent respect
        revere suspect treasure trust value worship""",
        _OBJECT,
        _SUBJECT,
    ),
    (  # The subject answers what the object has done or suffered.
        """accuse applaud arrest berate blame chastise chide comfort commend compliment condemn congratulate
        console correct criticise criticize denounce discipline dismiss expel fine fire hire honor honour
        mock penalise penalize praise promote prosecute punish reassure rebuke recommend reprimand reproach
        reward ridicule scold sue suspend thank""",
        _OBJECT,
        _OBJECT,
    ),
    (  # The subject acts from a need or fault of their own.
        """apologise apologize beg betray call cheat confess confide deceive flatter implore lie phone plead
        telephone""",
        _SUBJECT,
        _OBJECT,
    ),
)
_VERBS = {stem(verb): (cause, effect) for verbs, cause, effect in _CLASSES for verb in verbs.split()}
_CONNECTIVE = re.compile(r"\b(?:(because|since|as)|so|therefore|thus)[\s,]+(?:the\s+)?$", re.IGNORECASE)
_PASSIVE = frozenset("is are was were be been being get gets got felt feels".split())
_BEFORE_NOUNS = frozenset("the a an his her their its my 's ’s".split())


def causality(question: Question) -> list[float]:
    """1 for the candidate whom the verb points to, in *A verb B because* and *A verb B, so*."""
    scores = [0.0] * len(question.candidates)
    connective = _CONNECTIVE.search(question.before[-60:])
    if connective is None:
        return scores
    words = split(question.before.lower())
    places = {word: number for number, word in enumerate(words)}
    heads = [places.get(candidate.head.lower()) for candidate in question.candidates]
    named = sorted((place, index) for index, place in enumerate(heads) if place is not None)
    for (left, subject), (right, other) in reversed(list(pairwise(named))):
        verbs = [n for n in range(left + 1, min(right, left + 5)) if _is_verb(words, n)]
        if verbs and "." not in words[left:right]:
            role = _VERBS[stem(words[verbs[0]])][0 if connective[1] else 1]
            is_passive = words[verbs[0]].endswith(("ed", "upset")) and _PASSIVE & {*words[left : verbs[0]]}
            scores[(subject, other)[role ^ bool(is_passive)]] = 1.0
            break
    return scores


def _is_verb(words: list[str], number: int) -> bool:
    word = words[number]
    return stem(word) in _VERBS and word != "like" and words[number - 1] not in _BEFORE_NOUNS
