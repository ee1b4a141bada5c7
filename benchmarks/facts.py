"""Draw facts of the entity graph at random, each with its sentence, to be read.

python benchmarks/facts.py TEXT... [--count 200]
"""

import argparse
import random

import anaphora
from anaphora import formats

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs="+")
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    docs = [anaphora.resolve(doc.text) for path in args.texts for doc in formats.read(path)]
    graph = anaphora.entity_graph(docs)
    names = {entity["id"]: entity["name"] for entity in graph.entities}
    facts = [(edge, at) for edge in graph.relations for at in edge.get("sentences", ())]
    for edge, at in random.Random(0).sample(facts, min(args.count, len(facts))):
        relation = " ".join(filter(None, [edge["modality"], edge["negated"] and "not", edge["relation"]]))
        print(names[edge["source"]], relation, names[edge["target"]], sep=" | ")
        print("   ", *docs[at["document"]].text[at["start"] : at["end"]].split())
