"""Draw the plots of docs/performance.md from the tables on that page. Needs matplotlib.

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
    *speeds, peer = map(float, named["Words per CPU-second"])
    figure, (both, seconds, memory) = pyplot.subplots(1, 3, figsize=(12, 3.6), layout="constrained")
    for model, speed, score in zip(named["Dev set"], speeds, map(float, named["GUM"]), strict=True):
        (point,) = both.plot(speed, score, "o")
        both.annotate(model, (speed, score), xytext=(6, 2), textcoords="offset points")
        if lengths := [list(map(float, row[1:])) for row in table if row[0] == model]:
            words, *costs = zip(*lengths, strict=True)
            for axes, cost in zip((seconds, memory), costs, strict=True):
                axes.loglog(words, cost, "o-", label=model, color=point.get_color())
    both.axvline(peer, color="grey", linestyle="--", label="fastcoref (speed only)")
    both.set(
        xscale="log", xlabel="words per CPU-second", ylabel="CoNLL F1 on GUM dev", xmargin=0.15, ymargin=0.15
    )
    seconds.set(xlabel="words in one text", ylabel="CPU-seconds")
    memory.set(xlabel="words in one text", ylabel="peak memory, MB")
    both.legend(loc="lower left")
    seconds.legend()
    figure.savefig(DOCS / "performance.png", dpi=80)


if __name__ == "__main__":
    main()
