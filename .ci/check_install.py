"""Check the installed package, with the interpreter of an environment that holds nothing else."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import anaphora

LIMIT_MB = 400

home = Path(sys.prefix)
package = Path(anaphora.__file__).parent
assert package.is_relative_to(home), f"{package} is not the installed package"
assert (package / "py.typed").is_file()
assert not [name for name in ("torch", "transformers", "spacy") if find_spec(name)]
size = sum(path.stat().st_size for path in home.rglob("*") if path.is_file() and not path.is_symlink()) / 1e6
assert size < LIMIT_MB, f"the environment has {size:.0f} MB"

command = [home / "bin" / "anaphora", "resolve", "--to", "jsonl"]
output = subprocess.run(command, input=b"Marta sold her bicycle.", stdout=subprocess.PIPE, check=True).stdout
assert [mention["text"] for mention in json.loads(output)["chains"][0]["mentions"]] == ["Marta", "her"]
sys.stdout.write(f"installed in {size:.0f} MB, and resolves text\n")
