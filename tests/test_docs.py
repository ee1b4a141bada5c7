"""The manual: its Python runs, its commands parse, its links lead somewhere, and its reference is whole.

The Python blocks of a page run in order, in an empty folder. `<!-- not run -->` on the line above a block
leaves it out, and one that starts with `>>>` is a doctest.
"""

import ast
import dataclasses
import doctest
import inspect
import re
import shlex
from collections import Counter
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest

import anaphora
from anaphora import Chain, Document, Mention, cli
from anaphora.errors import MissingExtraError

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

_FENCE = re.compile(r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$", re.M | re.S)
_LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|<img [^>]*?src=\"([^\"]+)\"")
_MODULES = dict(re.findall(r"(?ms)^### `([\w.]+)`$(.*?)(?=^#|\Z)", REFERENCE))
_OPTIONAL = {"datasets", "fastapi", "langchain_core", "pandas", "pyarrow", "ray", "spacy", "torch"}


class Block(NamedTuple):
    language: str
    code: str
    line: int
    is_run: bool


def blocks(page):
    text = page.read_text("utf-8")
    for fence in _FENCE.finditer(text):
        before = text[: fence.start()]
        code = re.sub(rf"(?m)^{fence['indent']}", "", fence["code"])
        is_run = not before.rstrip().endswith("<!-- not run -->")
        yield Block(fence["language"], code, before.count("\n") + 1, is_run)


def prose(page):
    return _FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    """The ids that GitHub gives to a page's headings."""
    seen = Counter()
    for heading in re.findall(r"(?m)^#+ +(.*)", prose(page)):
        slug = re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^)]*\)", "", heading).strip().lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


def links(page):
    for found in _LINK.finditer(re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = unquote(found[1] or found[2]).partition("#")
        if not re.match(r"[a-z]+:", path):
            yield (page.parent / path).resolve() if path else page, anchor


def commands(script):
    """The arguments of each `anaphora` command in lines of shell. A synopsis, with its brackets, is none."""
    for line in script.replace("\\\n", " ").splitlines():
        if not re.search(r"(^|[|&;$=]\S*\s)\s*anaphora [a-z-]", line) or re.search(r" \[[-A-Z]|…", line):
            continue
        lexer = shlex.shlex(re.sub(r" \d>", " >", line), posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        calls = [[]]
        for word in lexer:
            if set(word) <= set("|&;<>()") and word:
                calls.append([])
            elif calls[-1] or not re.match(r"\$$|\w+=", word):
                calls[-1].append(word)
        yield from (call[1:] for call in calls if call[:1] == ["anaphora"])


def check_parses(arguments, capsys):
    try:
        cli._parser(arguments[0]).parse_args(arguments)
    except SystemExit as stop:
        assert not stop.code, f"anaphora {shlex.join(arguments)}: {capsys.readouterr().err.splitlines()[-1]}"


@pytest.fixture(scope="module")
def models_opened_once():
    from anaphora import _resolver as resolver

    with pytest.MonkeyPatch.context() as patch:
        opened = cache(resolver.open_model)
        patch.setattr(resolver, "open_model", lambda folder, **how: opened(folder, **how | {"threads": 1}))
        patch.setattr(resolver, "_default", None)
        yield


def run(block, page, names):
    if block.code.startswith(">>>"):
        test = doctest.DocTestParser().get_doctest(block.code, names, page.name, str(page), block.line)
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        report = []
        assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
        names.update(test.globs)
    else:
        # Padded, so that a traceback has the page's own line numbers.
        exec(compile("\n" * block.line + block.code, str(page), "exec"), names)


@each_page
def test_python_examples_run(page, models_opened_once, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in blocks(page):
        if block.language not in ("python", "pycon"):
            continue
        if not block.is_run:
            ast.parse(block.code, f"{page.name}, block at line {block.line}")
            continue
        try:
            run(block, page, names)
        except ImportError as error:
            if not isinstance(error, MissingExtraError) and error.name not in _OPTIONAL:
                raise
            pytest.skip(f"from line {block.line}: {error}")


@each_page
def test_commands_in_examples_exist_with_those_options(page, capsys):
    for block in blocks(page):
        if block.language in ("", "sh", "bash", "shell", "console"):
            for arguments in commands(block.code):
                check_parses(arguments, capsys)


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_leads_to_every_page():
    assert not {page.name for page in PAGES[1:]} - {target.name for target, _ in links(PAGES[0])}


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_has_help_with_an_example_that_parses(name, capsys):
    with pytest.raises(SystemExit) as stop:
        cli.main([name, "--help"])
    assert stop.value.code == 0
    examples = list(commands(capsys.readouterr().out.rpartition("\nexample:\n")[2]))
    assert name in [arguments[0] for arguments in examples]
    for arguments in examples:
        check_parses(arguments, capsys)


def test_the_reference_has_every_command_top_level_name_and_field():
    fields = [field.name for kind in (Document, Chain, Mention) for field in dataclasses.fields(kind)]
    names = [*cli.COMMANDS, *anaphora.__all__, *fields]
    assert not [name for name in names if not re.search(rf"`{name}[`(]", REFERENCE)]


@pytest.mark.parametrize("module", _MODULES)
def test_what_the_reference_lists_exists_with_those_arguments(module):
    try:
        imported = import_module(module)
    except MissingExtraError as error:
        pytest.skip(str(error))
    first_column = " ".join(re.findall(r"(?m)^\| (`.*?) \|", _MODULES[module]))
    entries = re.findall(r"`([\w.]+)(?:\((.*?)\))?`", first_column)
    assert entries
    for name, arguments in entries:
        found = attrgetter(name)(imported)
        if arguments:
            real = iter(inspect.signature(found).parameters)
            assert all(each in real for each in re.findall(r"\w+", arguments)), f"{name}({arguments})"


def test_the_checks_find_what_they_look_for(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `a` page\n\n## Use\n## Use\n[x](b.md#c) `[y](z)`\n<!-- not run -->\n```python\n# no\n```\n"
    )
    assert list(anchors(page)) == ["the-a-page", "use", "use-1"]
    assert list(links(page)) == [(tmp_path.resolve() / "b.md", "c")]
    assert list(blocks(page)) == [Block("python", "# no\n", 7, False)]
    script = "echo 'a | b' | anaphora rewrite \\\n -o x # why\n$ A=1 anaphora kb 2>log\nanaphora kb [-o X]"
    assert list(commands(script)) == [["rewrite", "-o", "x"], ["kb"]]
