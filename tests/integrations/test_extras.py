import re
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from anaphora.errors import MissingExtraError

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("extra", "package"), [("spacy", "spacy"), ("langchain", "langchain_core")])
def test_a_missing_extra_gives_the_install_command(monkeypatch, extra, package):
    for name in {package, *(name for name in sys.modules if name.startswith(f"{package}."))}:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, f"anaphora.integrations.{extra}", raising=False)
    with pytest.raises(MissingExtraError, match=re.escape(f'pip install ".[{extra}]"')):
        import_module(f"anaphora.integrations.{extra}")


def test_every_extra_that_an_error_or_a_page_names_exists():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    pattern = re.compile(r'(?:MissingExtraError\.of\(\s*"|pip install [^\n]*?"\.\[)([\w,-]+)')
    paths = [*ROOT.glob("src/**/*.py"), *ROOT.glob("docs/*.md"), ROOT / "README.md"]
    named = {
        name
        for path in paths
        for found in pattern.findall(path.read_text("utf-8"))
        for name in found.split(",")
    }
    assert {"spacy", "langchain"} <= named <= set(declared)
