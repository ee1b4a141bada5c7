"""Draw precision against recall as an SVG picture."""

import math
from typing import NamedTuple

WIDTH, HEIGHT = 760, 470
LEFT, RIGHT, TOP, BOTTOM = 60, 730, 70, 420
COLOURS = ("#0b6aa2", "#c4500a", "#2c7d45")


class Point(NamedTuple):
    label: str
    recall: float
    precision: float
    conll_f1: float


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'


def ticks(values: list[float]) -> range:
    return range(5 * math.floor(min(values) / 5), 5 * math.ceil((max(values) + 1) / 5) + 1, 5)


def chart(curves: dict[str, list[Point]], joint: list[Point]) -> str:
    """A line for each filter through its thresholds, and a square for each model without a hard filter."""
    points = [*joint, *(point for curve in curves.values() for point in curve)]
    across, up = ticks([p.recall for p in points]), ticks([p.precision for p in points])

    def place(recall: float, precision: float) -> tuple[int, int]:
        x = LEFT + (RIGHT - LEFT) * (recall - across[0]) / (across[-1] - across[0])
        return round(x), round(BOTTOM - (BOTTOM - TOP) * (precision - up[0]) / (up[-1] - up[0]))

    title = "What hard filters trade. Labels give the threshold, and CoNLL F1 in brackets."
    shapes = [f'<title>{title}</title><rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>']
    shapes.append(text(LEFT, 24, title, 'font-size="14" font-weight="bold"'))
    for tick in across:
        x = place(tick, 0)[0]
        shapes += [f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#e4e4e4"/>', text(x - 6, BOTTOM + 17, str(tick))]
    for tick in up:
        y = place(0, tick)[1]
        shapes += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#e4e4e4"/>', text(LEFT - 22, y + 4, str(tick))]
    shapes.append(text(WIDTH / 2 - 40, HEIGHT - 12, "Link recall (MUC)"))
    shapes.append(text(-HEIGHT / 2 - 60, 22, "Link precision (MUC)", 'transform="rotate(-90)"'))
    labelled: list[tuple[int, int]] = []
    for number, ((name, curve), colour) in enumerate(zip(curves.items(), COLOURS, strict=True)):
        places = [place(p.recall, p.precision) for p in curve]
        line = " ".join(f"{x},{y}" for x, y in places)
        shapes.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        shapes.append(text(LEFT + 150 * number, 50, f"● {name}", f'fill="{colour}" font-size="13"'))
        for p, (x, y) in zip(curve, places, strict=True):
            shapes.append(f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>')
            dx, dy, anchor = (0, 16, "middle") if number == 2 else (6, -6, "start")
            label = f"{p.label} ({p.conll_f1:.1f})"
            if all(math.dist((x, y), other) > 10 for other in labelled):
                labelled.append((x, y))
                shapes.append(text(x + dx, y + dy, label, f'fill="{colour}" text-anchor="{anchor}"'))
    shapes.append(text(LEFT + 150 * len(curves), 50, "■ joint models", 'font-size="13"'))
    for p in joint:
        x, y = place(p.recall, p.precision)
        shapes.append(f'<rect x="{x - 4}" y="{y - 4}" width="8" height="8"/>')
        shapes.append(text(x, y + 19, f"{p.label} ({p.conll_f1:.1f})", 'text-anchor="middle"'))
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
    return opening + 'font-family="sans-serif" font-size="11">\n' + "\n".join(shapes) + "\n</svg>\n"
