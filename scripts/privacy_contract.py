"""The import-linter contract that makes a package's `__init__` its only door."""

from __future__ import annotations

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class Privacy(Contract):
    """`a.b._c` may be imported by `a.b` and by what is inside it, and by nothing else."""

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        breaches = [
            f"{importer} -> {module}"
            for module in sorted(graph.modules)
            for package, private, _ in [module.rpartition("._")]
            if private
            for importer in sorted(graph.find_modules_that_directly_import(module))
            if not f"{importer}.".startswith(f"{package}.")
        ]
        return ContractCheck(kept=not breaches, metadata={"breaches": breaches})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for breach in check.metadata["breaches"]:
            output.print_error(breach)
