"""Draw the plot of docs/performance.md from the tables on that page. Needs matplotlib.

python benchmarks/plots.py
"""

from pathlib import Path

from matplotlib import pyplot

DOCS = Path(__file__).parents[1] / "docs"


def rows() -> list[list[str]]:
    lines = (DOCS / "performance.md").read_text("utf-8").splitlines()
    return [
        [cell.strip(" `").replace(",", "") for cell in line.split("|")[1:-1]]
        for line in lines
        if line[:1] == "|"
    ]


def main() -> None:
    table = rows()
    named = {row[0]: row[1:] for row in reversed(table)}
    *speeds, _multilingual, peer = map(float, named["Words per CPU-second"])
    figure, axes = pyplot.subplots(figsize=(6, 3.6), layout="constrained")
    for model, speed, score in zip(named["Dev set"], speeds, map(float, named["GUM"]), strict=True):
        axes.plot(speed, score, "o")
        axes.annotate(model, (speed, score), xytext=(6, 2), textcoords="offset points")
    axes.axvline(peer, color="grey", linestyle="--", label="fastcoref (speed only)")
    axes.set(xlabel="words per CPU-second", ylabel="CoNLL F1 on GUM dev", xmargin=0.15, ymargin=0.15)
    axes.legend(loc="upper right")
    figure.savefig(DOCS / "performance.png", dpi=80)


if __name__ == "__main__":
    main()
