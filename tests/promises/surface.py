"""The public surface of the installed package, as JSON. `python surface.py docs/reference.md` prints it."""

import argparse
import inspect
import json
import re
import sys
from importlib import import_module
from operator import attrgetter
from pathlib import Path

from anaphora import cli


def listed(reference):
    """The module and name of all that a reference lists."""
    yield from (("anaphora.document", name) for name in ("Document", "Chain", "Mention", "Word", "Sentence"))
    for module, section in re.findall(r"(?ms)^### `([\w.]+)`\n(.*?)(?=^#|\Z)", reference):
        first_column = " ".join(re.findall(r"(?m)^\| (`.*?) \|", section))
        yield from ((module, name) for name in re.findall(r"`([\w.]+)[(`]", first_column))


def parameters(function):
    """`name` is required, `name=` is not, and those after `*` are given by keyword."""
    found = []
    for each in inspect.signature(function).parameters.values():
        if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) and "*" not in found:
            found.append("*")
        if each.kind is each.VAR_KEYWORD:
            found.append("**")
        elif each.kind is not each.VAR_POSITIONAL:
            found.append(each.name + "=" * (each.default is not each.empty))
    return found


def described(module, name):
    """The parameters of a function; or of a class, and of its public members."""
    found = attrgetter(name)(import_module(module))
    if inspect.isfunction(found):
        return {"": parameters(found)}
    members = {}
    for parent in reversed(found.__mro__) if inspect.isclass(found) else ():
        for key, member in vars(parent).items() if parent.__module__.startswith("anaphora") else ():
            is_built = key == "__init__" and name != "Resolver"  # which comes from `load`
            if not key.startswith("_") or key == "__call__" or is_built:
                members[key] = parameters(member) if inspect.isfunction(member) else []
    return members


def flags(command):
    """Each flag of a command and of its own commands, with its choices."""

    def walk(parser, path):
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                for name, below in action.choices.items():
                    yield from walk(below, f"{path}{name} ") if path or name == command else ()
            for flag in action.option_strings if path else ():
                yield path + flag, sorted(map(str, action.choices or ()))

    return dict(walk(cli._parser(command), ""))


def routes():
    import anaphora
    from anaphora.integrations.server import create_app

    paths = create_app(anaphora.load("tiny")).openapi()["paths"]
    return [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]


if __name__ == "__main__":
    names = {
        f"{module} {name}": described(module, name) for module, name in listed(Path(sys.argv[1]).read_text())
    }
    parts = {
        "names": names,
        "commands": {name: flags(name) for name in cli.COMMANDS},
        "routes": {"": routes()},
    }
    rows = (
        ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in part.items()) for part in parts.values()
    )
    sys.stdout.write(
        "{\n" + ",\n".join(f' "{k}": {{\n{v}\n }}' for k, v in zip(parts, rows, strict=True)) + "\n}\n"
    )
