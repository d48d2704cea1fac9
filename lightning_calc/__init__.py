"""Small transformers that write the steps of a math problem while a calculator does the arithmetic."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lightning_calc.errors import InputError
from lightning_calc.version import __version__ as __version__

if TYPE_CHECKING:
    from lightning_calc.decoding.ranking import RANKERS, Ranker
    from lightning_calc.formats import FORMATS, SolutionFormat
    from lightning_calc.inference.solution import Solution
    from lightning_calc.inference.solver import Solver
    from lightning_calc.model import BACKBONES
    from lightning_calc.model.backbone import Backbone
    from lightning_calc.model.batch import Batch
    from lightning_calc.symbolic.errors import CalculatorError
    from lightning_calc.symbolic.functions import FUNCTIONS
    from lightning_calc.tasks import TASKS, Task
    from lightning_calc.tasks.answer import Answer, Part
    from lightning_calc.text.problem import Problem, Step
    from lightning_calc.tools import TOOLS, Tool
    from lightning_calc.training.datamodule import ProblemData
    from lightning_calc.training.module import CalcModule
    from lightning_calc.training.reinforce import Reinforce, Reinforcement

__all__ = [
    "BACKBONES",
    "FORMATS",
    "FUNCTIONS",
    "RANKERS",
    "TASKS",
    "TOOLS",
    "Answer",
    "Backbone",
    "Batch",
    "CalcModule",
    "CalculatorError",
    "InputError",
    "Part",
    "Problem",
    "ProblemData",
    "Ranker",
    "Reinforce",
    "Reinforcement",
    "Solution",
    "SolutionFormat",
    "Solver",
    "Step",
    "Task",
    "Tool",
]

# These are imported on first use, so that the calculator starts without torch, and `solve` without Lightning.
_MODULES = {
    "training.module": ["CalcModule"],
    "training.datamodule": ["ProblemData"],
    "text.problem": ["Problem", "Step"],
    "inference.solution": ["Solution"],
    "inference.solver": ["Solver"],
    "model.batch": ["Batch"],
    "training.reinforce": ["Reinforce", "Reinforcement"],
    "tasks": ["Task", "TASKS"],
    "tasks.answer": ["Answer", "Part"],
    "formats": ["SolutionFormat", "FORMATS"],
    "tools": ["Tool", "TOOLS"],
    "model.backbone": ["Backbone"],
    "model": ["BACKBONES"],
    "decoding.ranking": ["Ranker", "RANKERS"],
    "symbolic.functions": ["FUNCTIONS"],
    "symbolic.errors": ["CalculatorError"],
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
