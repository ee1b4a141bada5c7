"""Notice a text that is plainly not in a model's language.

Only evidence for another language counts: its script, its commonest words, or whole sentences with none of
the expected ones. Names, code, lists and short texts show none of these, and pass.
"""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections import Counter
from typing import NamedTuple

from anaphora.english import PARTICLES
from anaphora.errors import AnaphoraWarning

ANY_LANGUAGE = "mul"
"""The language of a model that reads any."""


class _Language(NamedTuple):
    name: str
    common: frozenset[str]


_COMMON_WORDS = {
    "en English": """the of and to a in is that it for was on with as he she they you i we be at by this had
        not are but from or have an his her their were has will would can if do no my your its which there
        what who how why when where does did him them been would should could because about these those""",
    "ca Catalan": "de la el i que a en les els del per amb un una es no al va ha com però més dels seu és",
    "cs Czech": "a se na v je že to s z o do i k ale jako pro za po by od jsem byl si už jeho který také",
    "da Danish": """og i at det en den til er som på de med han af for ikke der var mig sig men et har om vi
        hun jeg fra kan vil skal havde blev efter sin så""",
    "de German": """der die das und in den von zu mit sich des auf für ist im dem nicht ein eine als auch es
        an er hat aus sie nach wird bei einer um am sind noch wie einem einen ich war dass weil ihr seine""",
    "es Spanish": """de la que el en y a los del se las por un para con no una su al lo como más pero sus le
        ya fue es está porque ella él muy me he has ha yo mi este esta""",
    "fi Finnish": "ja on ei se että oli hän mutta ovat kun myös tai joka sen niin kuin ole hänen jo vain jos",
    "fr French": """de la le et les des en un du une que est pour qui dans a par plus pas au sur ne se ce il
        elle sont son sa ses avec mais je vous nous à été l d qu""",
    "hu Hungarian": "a az és hogy nem is egy meg de van volt csak már mint ez azt el még ha vagy pedig mert",
    "id Indonesian": "yang dan di dengan untuk itu ini dari tidak dalam akan pada ke karena dia ia saya",
    "it Italian": """di e il la che in a per un è del non una le i si con da al della dei ha più come ma sono
        gli nel alla lo suo sua era perché""",
    "nl Dutch": """de van het een en in is dat op te zijn voor met die niet aan er om ook als dan maar bij
        hij ze zij ik je was had naar heeft haar nog uit zich we me of""",
    "no Norwegian": """og i det på som er en til av å for at med har de ikke den han om et fra men vi var jeg
        seg hun sin så kan vil skal ble etter hadde ikkje eit ein eg ho frå dei vart""",
    "pl Polish": "i w nie na się z do to że o jak ale po co jest od za przez dla był była jego jej oraz bo",
    "pt Portuguese": """de a o que e do da em um para é com não uma os no se na por mais as dos como mas foi
        ao ele ela das seu sua""",
    "ro Romanian": "de și în la a cu o pe că nu un din este se mai care pentru să au fost lui ce dar sunt",
    "sv Swedish": """och i att det som en på är av för med till den har de inte om ett han men var jag sig
        från vi så kan hon när hade sin""",
    "tr Turkish": "bir ve bu da de için ile çok daha gibi ama olarak en ne o kadar sonra değil var ki onu",
    "vi Vietnamese": "của và là có không được trong một cho với các những đã này người để khi cô anh ấy vì",
}
_LANGUAGES = {
    key.split()[0]: _Language(key.split()[1], frozenset(words.split()))
    for key, words in _COMMON_WORDS.items()
}
_SAME = {"nb": "no", "nn": "no", "ms": "id"}

# A script is the first word of its letters' Unicode names.
_SCRIPTS = {
    code: frozenset(scripts.split())
    for codes, scripts in {
        " ".join(_LANGUAGES): "LATIN",
        "ru uk bg be mk kk": "CYRILLIC",
        "ar fa ur": "ARABIC",
        "hi mr ne": "DEVANAGARI",
        "el": "GREEK",
        "he": "HEBREW",
        "th": "THAI",
        "zh": "CJK",
        "ja": "CJK HIRAGANA KATAKANA",
        "ko": "HANGUL CJK",
    }.items()
    for code in codes.split()
}

_WORD = re.compile(r"(?<![\w./\\@#-])[^\W\d_]+(?![\w(/\\=-]|\.\w)")
_SENTENCE_END = re.compile(r"(?: [^\W\d_A-Z]+){4}[.!?](?:\s|$)")
_CODE_LINE = re.compile(r"^.*?(?:\w\(| = ).*$", re.MULTILINE)
_IN_NAMES = PARTICLES | {"los", "las", "et"}
_ALSO_ENGLISH = frozenset(
    "am an care come dare den die do go ham hat i man me men met no on per so son till war van".split()
)
_SAMPLE = 600
"""This many characters are read at each of five places in a long text."""

_FEWEST_LETTERS = 20
_SYLLABLE = 3  # the letters that a Chinese, Japanese or Korean character stands for
_FEWEST_WORDS = 8
_FEWEST_UNKNOWN_WORDS = 60


def check_language(text: str, language: str) -> None:
    """Warn with an `AnaphoraWarning` if `text` is plainly not in `language`, a code like `en` or `nb-NO`."""
    code = re.split("[-_]", language.lower())[0]
    code, text = _SAME.get(code, code), _sample(text)
    if code != ANY_LANGUAGE and (found := _other_script(text, code) or _other_words(text, code)):
        expected = _LANGUAGES[code].name if code in _LANGUAGES else f"the language {language!r}"
        warnings.warn(
            f"the text seems to be in {found} and the model is for {expected}, so the chains are unreliable; "
            "the model 'multilingual' reads other languages",
            AnaphoraWarning,
            stacklevel=3,
        )


def _sample(text: str) -> str:
    if len(text) <= 5 * _SAMPLE:
        return text
    starts = (place * (len(text) - _SAMPLE) // 4 for place in range(5))
    return "\n".join(text[start : start + _SAMPLE] for start in starts)


def is_english(text: str) -> bool:
    """Whether a text of unknown language shows that it is English, by having more of its commonest words."""
    text = _sample(text)
    words = Counter(map(str.lower, _WORD.findall(text)))
    counts = {
        code: sum(words[word] for word in common - _IN_NAMES) for code, (_, common) in _LANGUAGES.items()
    }
    own, other = counts.pop("en"), max(counts.values())
    return own > other and own >= words.total() / 10 and not _other_script(text, "en")


def is_foreign(sentence: str) -> bool:
    """Whether one sentence is more likely in another language than in English: *He hablado con él.*

    Its words in lower case must hold more of another language's commonest words than it has English ones.
    """
    words = _WORD.findall(sentence)
    if not words:
        return False
    words[0] = words[0].lower()
    plain = [word for word in words if word.islower()]
    unusual = sum(not word.isascii() for word in plain)
    for code, (_, common) in _LANGUAGES.items():
        theirs = {word for word in plain if word in common} - _ALSO_ENGLISH - _LANGUAGES["en"].common
        if code != "en" and theirs:
            english = sum(word in _LANGUAGES["en"].common and word not in common for word in plain)
            in_names = len(theirs & _IN_NAMES) if len(plain) < len(words) - 1 else 0
            if len(theirs) - in_names + unusual > max(len(plain) < 6, english):
                return True
    return False


def _other_script(text: str, code: str) -> str | None:
    expected = _SCRIPTS.get(code)
    if expected is None or ("LATIN" in expected and text.isascii()):
        return None
    scripts: Counter[str] = Counter()
    for letter, count in Counter(unicodedata.normalize("NFKC", text)).items():
        if letter.isalpha():
            is_syllable = unicodedata.east_asian_width(letter) == "W"
            scripts[unicodedata.name(letter, "?").split()[0]] += count * (_SYLLABLE if is_syllable else 1)
    own = sum(scripts.pop(script, 0) for script in expected)
    # Code and names are in Latin letters in every language, so those must show it by their words.
    del scripts["LATIN"]
    if scripts.total() < max(_FEWEST_LETTERS, 2 * own):
        return None
    script = scripts.most_common(1)[0][0]
    return f"{script if script == 'CJK' else script.title()} script"


def _other_words(text: str, code: str) -> str | None:
    words = _WORD.findall(_CODE_LINE.sub("", text) if "(" in text or "=" in text else text)
    if len(words) < _FEWEST_WORDS:
        return None
    # A capital may be a name's, as in "Los Angeles" and "Van der Waals".
    written, folded = Counter(words), Counter(map(str.lower, words))
    own = _LANGUAGES[code].common if code in _LANGUAGES else frozenset()
    seen = own.intersection(folded)
    # An unlisted language may share its common words with a listed neighbour, but not with English.
    others = _LANGUAGES.values() if code in _SCRIPTS else [_LANGUAGES["en"]]
    best, most = None, 0.15 * len(words)
    for name, common in others:
        theirs = common.intersection(written) - own
        count = sum(written[word] for word in theirs)
        is_varied = len(theirs) >= 3 and sum(len(word) > 1 for word in theirs - _IN_NAMES) >= 2
        if is_varied and count > max(most, 3 * sum(folded[word] for word in seen - common)):
            best, most = name, count
    if best is None and own and len(words) >= _FEWEST_UNKNOWN_WORDS:
        is_rare = sum(folded[word] for word in seen if len(word) > 1) < 0.02 * len(words)
        if is_rare and len(_SENTENCE_END.findall(text)) >= 3 and folded.most_common(1)[0][1] > 2:
            return "another language"
    return best
