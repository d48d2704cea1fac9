"""No package has a circle of imports, counting those for types only and those inside functions."""

from graphlib import TopologicalSorter

import grimp
import pytest
from conftest import ROOT

PACKAGES = [
    f"lightning_calc.{path.parent.name}" for path in sorted(ROOT.glob("lightning_calc/*/__init__.py"))
]


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("lightning_calc", "data_gen", cache_dir=None)


@pytest.mark.parametrize("package", [*PACKAGES, "data_gen"])
def test_a_package_has_no_circle_of_imports(graph, package):
    modules = {package, *graph.find_descendants(package)}
    TopologicalSorter({m: graph.find_modules_directly_imported_by(m) & modules for m in modules}).prepare()
