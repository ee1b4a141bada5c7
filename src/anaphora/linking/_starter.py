"""Derive the starter base from Namenet, FB15k, the Name Suggestion Index and GUM's training documents."""

from __future__ import annotations

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from anaphora._files import read_text
from anaphora.document import Chain, Document
from anaphora.english import initials
from anaphora.errors import InputError, MissingExtraError
from anaphora.linking._entities import Entity, article_url, is_wikidata_id, wikipedia_url
from anaphora.linking._keys import key_of, named_topics, topics_of
from anaphora.linking._naming import Called
from anaphora.linking._profile import named_chains
from anaphora.linking._types import type_of

CREDIT = (
    "Derived from Open English Namenet (Global WordNet Association, after Princeton WordNet; CC BY 4.0) and "
    "from the annotations of the Georgetown University Multilayer Corpus (Amir Zeldes and the GUM "
    "annotators; CC BY 4.0), from the Wikidata labels of FB15k's entities (CC0), and from the Name "
    "Suggestion Index (copyright its contributors; BSD 3-Clause). Wikidata ids are CC0."
)

# Their texts are for non-commercial use, so only their annotations are read: titles and types.
_RESTRICTED_GENRES = frozenset({"essay", "fiction", "letter", "podcast", "reddit", "whow"})
_TYPES = {
    "act": "event",
    "cognition": "abstract",
    "communication": "abstract",
    "event": "event",
    "group": "organization",
    "location": "place",
    "object": "place",
    "person": "person",
    "time": "time",
}
_CAPITALISED = re.compile(r"[A-Z][\w.]*(?: (?:of )?[A-Z][\w.]*)*")
_COUNTRY = re.compile(r"an? (?:(?!in |of )\w+ ){0,3}(?:country|republic|monarchy|nation)\b")
_USES_OF_A_DOCUMENT = 5
_USES_OF_FB15K = 3  # It has the entities with the most facts.
_LATIN = re.compile("[ -\u024f’]+")
_FIRM = re.compile(r" (Inc\.|Corporation|Company|Ltd\.?|Records|Studios|Pictures|Entertainment)$")
_COMPANIES_THAT_OPERATE = ("power", "pipeline", "telecom", "route")


@dataclass(slots=True)
class _Draft:
    names: list[str] = field(default_factory=list)
    types: Counter[str] = field(default_factory=Counter)
    description: str = ""
    title: str = ""
    keywords: list[str] = field(default_factory=list)
    uses: int = 0


def read_wiki_map(path: Path) -> dict[str, tuple[str, str]]:
    """GUM's table: for each identity, the title of its article and its Wikidata id."""
    table = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = line.split("\t")
        if line.strip() and not line.startswith("#"):
            if len(cells) < 3:
                raise InputError("expected an identity, a title and a Wikidata id, with tabs", path, number)
            if is_wikidata_id(cells[2]):
                table[title_of(cells[0])] = title_of(cells[1]), cells[2]
    return table


def title_of(identity: str) -> str:
    return unquote(identity).replace("_", " ")


def identity_of(chain: Chain) -> str | None:
    """The Wikipedia title that GUM gives a chain."""
    identity = next(filter(None, (mention.attributes.get("identity") for mention in chain.mentions)), None)
    return None if identity is None else title_of(identity)


def read_namenet(folder: Path) -> list[dict[str, Any]]:
    """The entries that have a Wikidata id, each with the `type` that its file's name gives."""
    try:
        import yaml
    except ImportError:
        raise MissingExtraError.of("kb", "reading Namenet") from None

    paths = sorted(folder.glob("noun.*.yaml*"))
    if not paths:
        raise InputError("found none of Namenet's noun.*.yaml files", folder)
    entries = []
    for path in paths:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        try:
            # The base loader keeps every value a string, so that a place called No is not False.
            synsets = yaml.load(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            kind = _TYPES.get(path.name.split(".")[1], "")
            entries += [{**entry, "type": kind} for entry in synsets.values() if "wikidata" in entry]
        except (yaml.YAMLError, AttributeError, TypeError):
            raise InputError("not a Namenet file", path) from None
    return entries


def read_fb15k(path: Path) -> list[Entity]:
    """The named entities of `entity2wikidata.json`, each under the title of its article."""
    try:
        return [
            Entity(
                entry["wikidata_id"],
                title_of(entry["wikipedia"].partition("/wiki/")[2]),
                (entry["label"], *entry["alternatives"]),
                description=entry["description"] or "",
            )
            for entry in json.loads(read_text(path)).values()
            if entry["wikipedia"] and not entry["label"].islower()
        ]
    except (ValueError, KeyError, AttributeError, TypeError):
        raise InputError("not FB15k's entity2wikidata.json", path) from None


def read_nsi(folder: Path) -> list[Entity]:
    """The brands, and the companies that run networks, in the Name Suggestion Index's `data` folder."""
    paths = sorted(folder.glob("brands/*/*.json"))
    if not paths:
        raise InputError("found none of the Name Suggestion Index's brands/*/*.json files", folder)
    paths += sorted(
        path for key in _COMPANIES_THAT_OPERATE for path in folder.glob(f"operators/{key}/*.json")
    )
    entities = []
    for path in paths:
        role = path.parts[-3].removesuffix("s")
        trade = path.stem.replace("_", " ") if role == "brand" else path.parent.name
        try:
            for item in json.loads(read_text(path))["items"]:
                tags = item.get("tags", {})
                spellings = (tags.get(key, "") for key in (f"{role}:en", role, "official_name"))
                names = [name for name in spellings if _LATIN.fullmatch(name) and not name.islower()]
                if names and is_wikidata_id(id := tags.get(f"{role}:wikidata", "")):
                    countries = item["locationSet"]["include"]
                    reach = _USES_OF_FB15K if "001" in countries else min(len(countries) // 3, _USES_OF_FB15K)
                    entities.append(Entity(id, names[0], (*names[1:],), description=trade, popularity=reach))
        except (ValueError, KeyError, AttributeError, TypeError):
            raise InputError("not a file of the Name Suggestion Index", path) from None
    return entities


def starter_entities(
    namenet: list[dict[str, Any]],
    gum: Iterable[Document],
    wiki_map: dict[str, tuple[str, str]],
    fb15k: Sequence[Entity] = (),
    nsi: Sequence[Entity] = (),
) -> Iterator[Entity]:
    """The entities of all sources, joined by Wikidata id. `wiki_map` is asked only about those in `gum`."""
    drafts: defaultdict[str, _Draft] = defaultdict(_Draft)
    _add_namenet(drafts, namenet)
    _add_fb15k(drafts, fb15k)
    for doc in gum:
        _add_document(drafts, doc, wiki_map)
    _add_nsi(drafts, nsi)
    for id, draft in sorted(drafts.items()):
        spellings: dict[str, str] = {}
        for name in draft.names:
            spellings.setdefault(key_of(name), name)
        name, *aliases = spellings.values()
        yield Entity(
            id,
            name,
            tuple(aliases),
            max(draft.types, key=draft.types.__getitem__, default=""),
            draft.description,
            wikipedia_url(draft.title) if draft.title else article_url(id),
            " ".join(dict.fromkeys(draft.keywords)),
            draft.uses,
        )


def _add_namenet(drafts: defaultdict[str, _Draft], entries: list[dict[str, Any]]) -> None:
    cited = Counter(name for entry in entries for name in _CAPITALISED.findall(entry["definition"][0]))
    bearers = Counter(name for entry in entries for name in entry["members"])
    for entry in entries:
        ids, names = entry["wikidata"], entry["members"]
        draft = drafts[ids if isinstance(ids, str) else ids[0]]
        # A person's entry often starts with the bare surname.
        fuller = [name for name in names if entry["type"] == "person" and name.endswith(f" {names[0]}")]
        draft.names += [*fuller[:1], *names]
        draft.description = draft.description or entry["definition"][0]
        draft.types.update(filter(None, [entry["type"]]))
        # Namenet has no counts. What is well known has more names and parts, and is cited in more glosses.
        # A country outweighs the island or the capital that has its name.
        draft.uses += len(names) - 1 + len(entry.get("mero_part", ()))
        draft.uses += _USES_OF_A_DOCUMENT * bool(_COUNTRY.match(entry["definition"][0]))
        draft.uses += sum(cited[name] for name in names if bearers[name] == 1)


def _add_fb15k(drafts: defaultdict[str, _Draft], entities: Sequence[Entity]) -> None:
    cited = Counter(name for entity in entities for name in _CAPITALISED.findall(entity.description))
    for entity in entities:
        draft = drafts[entity.id]
        draft.title = entity.name
        kind = "organization" if _FIRM.search(entity.name) else type_of(entity.description)
        if kind and not draft.types:
            draft.types[kind] += 1
        label, *others = entity.aliases
        draft.names[:0] = [entity.name]
        draft.names += [label, *(alias for alias in others if _is_usual(alias, label))]
        if draft.description:
            draft.keywords += sorted(named_topics(entity.description) - topics_of(draft.description))
        draft.description = draft.description or entity.description
        draft.uses += _USES_OF_FB15K + cited[entity.name]


def _is_usual(alias: str, label: str) -> bool:
    """Wikidata's aliases include codes, nicknames and foreign words, which texts use for other things."""
    if " " not in alias:
        return alias.isascii() and alias.isupper() and len(alias) > 2
    topics = topics_of(label)
    return bool(_LATIN.fullmatch(alias)) and 2 * len(topics & topics_of(alias)) > len(topics)


def _add_nsi(drafts: defaultdict[str, _Draft], entities: Sequence[Entity]) -> None:
    outlets: defaultdict[str, list[Entity]] = defaultdict(list)
    for entity in sorted(entities, key=lambda entity: len(entity.name)):  # *Tesco* before *Tesco Bank*
        outlets[entity.id].append(entity)
    # The Index also has a chain's subsidiaries under its name, and outlets under the id of their town.
    firms = {id for id, draft in drafts.items() if draft.types.keys() <= {"organization"}}
    taken = {key_of(name) for id in firms for name in drafts[id].names}
    for id, own in outlets.items():
        if id in firms:
            drafts[id].types["organization"] += 1
        elif id not in drafts and key_of(own[0].name) not in taken:
            draft = drafts[id]
            draft.names += [name for entity in own for name in entity.names]
            draft.types["organization"] += 1
            draft.description = ", ".join(dict.fromkeys(entity.description for entity in own)) + " company"
            draft.uses = max(int(entity.popularity) for entity in own)


def _is_alias(name: Called, title: str) -> bool:
    """Whether a name in one document would serve in another, as a role or a first name would not."""
    if name.text.islower() or (name.person and name.size == 1):
        return False
    if name.is_acronym:
        return name.key.upper() in initials(title.partition(" (")[0].split())
    if name.size == 1:
        return name.kind == "proper" and title.startswith(name.text)
    return name.kind != "common" and not topics_of(name.text).isdisjoint(topics_of(title))


def _add_document(
    drafts: defaultdict[str, _Draft], doc: Document, wiki_map: dict[str, tuple[str, str]]
) -> None:
    is_open = doc.meta.get("genre") not in (None, *_RESTRICTED_GENRES)
    profiles = {profile.chain.id: profile for profile in named_chains(doc)} if is_open else {}
    seen = set()
    for chain in doc.chains:
        if (identity := identity_of(chain)) not in wiki_map:
            continue
        title, id = wiki_map[identity]
        draft = drafts[id]
        draft.title = title
        kind = chain.entity_type or chain.mentions[0].entity_type
        draft.types.update(filter(None, [kind]))
        draft.names[:0] = [title]
        draft.names.append(title.partition(" (")[0])
        if kind == "place" and ", " in title:
            draft.names.append(title.partition(",")[0])
        # *United States Congress* is *Congress* at home.
        draft.names.append(re.sub(r"^United States (?=[A-Z])| of the United States$", "", title))
        if chain.id in profiles:
            draft.names += [name.text for name in profiles[chain.id].names if _is_alias(name, title)]
        if id not in seen:
            seen.add(id)
            draft.uses += _USES_OF_A_DOCUMENT
