"""The audit as one SVG picture, which needs no script, font or other file."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from itertools import groupby

from anaphora.evaluation.audit._findings import Finding, Kind

_WIDTH, _ROW = 800, 22
_LEFT, _RIGHT = 230, 590
# For each kind of figure: its heading, the value that means no bias, and the least reach of its axis.
_PANELS: dict[Kind, tuple[str, float | None, float]] = {
    "share": ("Scores and rates, in percent", None, 0.5),
    "difference": ("Differences, in points (0 is even)", 0.0, 0.1),
    "ratio": ("Ratios (1 is even)", 1.0, 0.1),
}


def chart(findings: Sequence[Finding], title: str = "Gender bias audit") -> str:
    """Draw each finding as a dot on its 95% interval, with one panel for each kind of figure."""
    title = "".join(character for character in title if character.isprintable())
    shapes = [_text(16, 28, title, 'font-size="17" font-weight="bold"')]
    shapes.append(_text(16, 47, "Lines are 95% confidence intervals.", 'fill="#555"'))
    top = 56
    for kind in _PANELS:
        if rows := [finding for finding in findings if finding.kind == kind]:
            panel, top = _panel(rows, top)
            shapes += panel
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{top}" '
        f'viewBox="0 0 {_WIDTH} {top}" role="img" font-family="sans-serif" font-size="13">\n'
        f"<title>{escape(title)}</title>\n"
        f'<rect width="{_WIDTH}" height="{top}" fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, width: int = 1) -> str:
    ends = f'x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width}"/>'


def _panel(rows: Sequence[Finding], top: int) -> tuple[list[str], int]:
    """The shapes of one panel, and where it ends."""
    heading, even, reach = _PANELS[rows[0].kind]
    middle = 0.5 if even is None else even
    numbers = [number for row in rows for number in (row.value, row.low, row.high) if number is not None]
    while any(abs(number - middle) > reach for number in numbers):
        reach *= 2

    def x(number: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (number - middle + reach) / (2 * reach)

    y = top + _ROW
    marks = [_text(16, y, heading, 'font-size="14" font-weight="bold"')]
    for section, group in groupby(rows, lambda row: row.section):
        y += _ROW
        marks.append(_text(16, y, section, 'fill="#555" font-weight="bold"'))
        for row in group:
            y += _ROW
            marks.append(_text(28, y, row.name))
            marks.append(_text(_RIGHT + 58, y, row.written(row.value), 'text-anchor="end"'))
            marks.append(_text(_RIGHT + 72, y, row.interval, 'fill="#555"'))
            if row.low is not None and row.high is not None:
                marks.append(_line(x(row.low), y - 4, x(row.high), y - 4, "#0b6aa2", 2))
            if row.value is not None:
                marks.append(f'<circle cx="{x(row.value):.1f}" cy="{y - 4}" r="4" fill="#0b6aa2"/>')
    grid = []
    for step in (-1, -0.5, 0, 0.5, 1):
        tick = middle + step * reach
        grid.append(_line(x(tick), top + 1.5 * _ROW, x(tick), y + 8, "#333" if tick == even else "#ddd"))
        label = f"{tick if rows[0].kind == 'ratio' else 100 * tick:g}"
        grid.append(_text(x(tick), y + _ROW + 2, label, 'text-anchor="middle" fill="#555"'))
    return grid + marks, y + 2 * _ROW
