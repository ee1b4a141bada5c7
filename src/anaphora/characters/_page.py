"""One web page of the tables. It has no script, and is built as elements, so that names stay text."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from html import escape
from importlib.resources import files
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from anaphora.characters._attributes import RELATIONS
from anaphora.characters._tables import PASSAGE, Row

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
_SHOWN = 24
_LEMMAS = 10
_RADIUS, _LABEL = 190, 22


def _add(parent: Element, tag: str, text: object = None, **attributes: object) -> Element:
    """`class_` stands for `class`, and `stroke_width` for `stroke-width`."""
    named = {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()}
    element = SubElement(parent, tag, named)
    element.text = None if text is None else str(text)
    return element


def _markup(element: Element) -> str:
    tag, text = element.tag, element.text or ""
    start = "".join([f"<{tag}", *(f' {key}="{escape(value)}"' for key, value in element.items()), ">"])
    if tag in ("meta", "link"):
        return start
    return "".join([start, text if tag == "style" else escape(text), *map(_markup, element), f"</{tag}>"])


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def page(title: str, tables: dict[str, list[Row]]) -> str:
    cast, chapters = tables["characters"], tables["chapters"]
    root = Element("html", lang="en")
    head, body = _add(root, "head"), _add(root, "body")
    _add(head, "meta", charset="utf-8")
    _add(head, "meta", http_equiv="Content-Security-Policy", content=_POLICY)
    _add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    _add(head, "link", rel="icon", href="data:,")
    _add(head, "title", f"{title} · characters" if title else "Characters")
    # Pointing at someone in a network leaves only their own lines strong.
    pointing = "".join(
        f"svg:has(.node.p{n}:is(:hover, :focus)) path.p{n} {{ opacity: 0.9; }}\n" for n in range(_SHOWN)
    )
    _add(head, "style", files(__package__).joinpath("page.css").read_text("utf-8") + pointing)

    _add(body, "h1", title or "Characters", dir="auto")
    counts = {
        "word": sum(chapter["words"] for chapter in chapters),
        "chapter": sum(chapter["chapter"] > 0 for chapter in chapters),
        "character": len(cast),
        "quotation": len(tables["quotations"]),
    }
    summary = ", ".join(_counted(number, noun) for noun, number in counts.items())
    _add(body, "p", f"{summary}. A model found these, and makes mistakes.", class_="note")
    if cast:
        _cast(_add(body, "section"), cast, tables["attributes"])
        _presence(_add(body, "section"), cast[:_SHOWN], chapters, tables["presence"])
        networks = _add(body, "div", class_="networks")
        ring = _ring(cast[:_SHOWN], tables["appears_with"])
        for name, heading, note, unit in (
            (
                "speaks_to",
                "Who speaks with whom",
                "the quotations that two address to each other",
                "quotation",
            ),
            (
                "appears_with",
                "Who appears with whom",
                f"the passages of {PASSAGE} words with both",
                "passage",
            ),
        ):
            section = _add(networks, "section")
            _add(section, "h2", heading)
            if not tables[name]:
                _add(section, "p", "Nobody, as far as was found.", class_="note")
                continue
            _add(section, "p", f"A line's width shows {note}. Point at a name for its lines.", class_="note")
            svg = _add(section, "svg", viewBox="-410 -345 820 690", aria_label=heading)
            _network(svg, ring, tables[name], unit)
    return f"<!doctype html>\n{_markup(root).encode('utf-8', 'replace').decode()}\n"


def _cast(section: Element, cast: list[Row], attributes: list[Row]) -> None:
    lemmas: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for row in attributes:
        if not row["negated"]:
            lemmas[row["id"], row["relation"]][row["lemma"]] += 1
    _add(section, "h2", "The cast")
    _add(section, "p", "Open a name for its aliases, and its commonest words.", class_="note")
    header = _add(section, "div", class_="row header")
    for column in ("Name", "Pronouns", "Mentions", "Quotations", "First chapter"):
        _add(header, "span", column)
    holder = section
    for number, person in enumerate(cast):
        if number == _SHOWN:
            holder = _add(section, "details", class_="rest")
            _add(holder, "summary", f"{len(cast) - _SHOWN:,} more")
        entry = _add(holder, "details", class_="person")
        line = _add(entry, "summary", class_="row")
        _add(_add(line, "b"), "bdi", person["name"])
        _add(line, "span", person["pronouns"])
        share = person["mentions"] / cast[0]["mentions"]
        _add(line, "span", f"{person['mentions']:,}", class_="bar", style=f"--share:{share:.1%}")
        _add(line, "span", f"{person['quotations']:,}")
        _add(line, "span", person["first_chapter"])
        facts = {"aliases": person["aliases"]} | {
            relation: ", ".join(
                f"{word}\xa0{n}" for word, n in lemmas[person["id"], relation].most_common(_LEMMAS)
            )
            for relation in RELATIONS
        }
        listing = _add(entry, "dl")
        for term, value in facts.items():
            if value:
                _add(listing, "dt", term.capitalize())
                _add(listing, "dd", value)


def _presence(section: Element, cast: list[Row], chapters: list[Row], presence: list[Row]) -> None:
    _add(section, "h2", "Presence by chapter")
    _add(
        section,
        "p",
        "Stronger colour is more mentions for the chapter's length. A dot: speaks.",
        class_="note",
    )
    words = {chapter["chapter"]: chapter["words"] or 1 for chapter in chapters}
    cells = {(row["id"], row["chapter"]): row for row in presence}
    # One very short chapter must not make the rest pale.
    rates = sorted(row["mentions"] / words[row["chapter"]] for row in presence)
    full = rates[len(rates) * 99 // 100]
    table = _add(_add(section, "div", class_="scroll", tabindex=0), "table")
    top = _add(table, "tr")
    _add(top, "th")
    for number in words:
        is_labelled = len(chapters) <= 30 or number == 1 or number % 5 == 0
        _add(_add(top, "th", scope="col"), "span", number if is_labelled else None)
    for person in cast:
        line = _add(table, "tr")
        _add(_add(line, "th", scope="row", title=person["name"]), "bdi", person["name"])
        for chapter in chapters:
            if (row := cells.get((person["id"], chapter["chapter"]))) is None:
                _add(line, "td")
                continue
            strength = min(math.sqrt(row["mentions"] / words[row["chapter"]] / full), 1)
            counts = f"{_counted(row['mentions'], 'mention')}, {_counted(row['quotations'], 'quotation')}"
            place = f"{person['name']}, {chapter['title'] or chapter['chapter']}"
            dot = "•" if row["quotations"] else None
            _add(line, "td", dot, style=f"--share:{strength:.0%}", title=f"{place}: {counts}")


def _weights(cast: list[Row], edges: list[Row]) -> np.ndarray:
    """The weight between each two of the cast, both ways together."""
    places = {person["id"]: place for place, person in enumerate(cast)}
    weights = np.zeros((len(cast), len(cast)), int)
    for edge in edges:
        if edge["source"] in places and edge["target"] in places:
            weights[places[edge["source"]], places[edge["target"]]] += edge["weight"]
    return weights + weights.T


def _ring(cast: list[Row], edges: list[Row]) -> list[Row]:
    """The cast in an order round a circle that keeps companions together: by their spectral angle."""
    if len(cast) < 4:
        return cast
    weights = _weights(cast, edges) + 0.05
    scale = weights.sum(0) ** -0.5
    vectors = np.linalg.eigh(weights * scale * scale[:, None])[1]
    return [cast[place] for place in np.argsort(np.arctan2(vectors[:, -3], vectors[:, -2]))]


def _network(svg: Element, ring: list[Row], edges: list[Row], unit: str) -> None:
    weights = _weights(ring, edges)
    angles = [2 * math.pi * place / len(ring) for place in range(len(ring))]
    points = [(round(_RADIUS * math.cos(angle)), round(_RADIUS * math.sin(angle))) for angle in angles]
    for one, other in np.argwhere(np.triu(weights)).tolist():
        (x, y), (to_x, to_y), weight = points[one], points[other], weights[one, other]
        share = math.sqrt(weight / weights.max())
        path = _add(
            svg,
            "path",
            d=f"M{x} {y}Q{(x + to_x) // 5} {(y + to_y) // 5} {to_x} {to_y}",
            class_=f"p{one} p{other}",
            stroke_width=f"{0.5 + 9 * share**1.5:.1f}",
            opacity=f"{0.1 + 0.7 * share:.2f}",
        )
        _add(path, "title", f"{ring[one]['name']} and {ring[other]['name']}: {_counted(weight, unit)}")
    most = max(person["mentions"] for person in ring)
    for place, (person, angle, (x, y)) in enumerate(zip(ring, angles, points, strict=True)):
        node = _add(svg, "g", class_=f"node p{place}", tabindex=0, transform=f"translate({x} {y})")
        _add(node, "title", f"{person['name']}: {_counted(weights[place].sum(), unit)}")
        size = 3 + 12 * math.sqrt(person["mentions"] / most)
        _add(node, "circle", r=f"{size:.1f}")
        name = person["name"] if len(person["name"]) <= _LABEL else person["name"][: _LABEL - 1] + "…"
        side = -1 if x < 0 else 1
        # Half turned towards the radius, names neither collide at the top nor stand on end.
        turn = math.degrees(math.atan2(side * math.sin(angle), abs(math.cos(angle)))) / 2
        shift = f"{(size + 5) * math.cos(angle):.0f} {(size + 7) * math.sin(angle):.0f}"
        anchor = "end" if x < 0 else "start"
        _add(node, "text", name, transform=f"translate({shift}) rotate({turn:.0f})", text_anchor=anchor)
