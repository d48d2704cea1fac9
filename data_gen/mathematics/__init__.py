"""The 56 modules of DeepMind's Mathematics Dataset, with steps for the symbolic tool."""

from data_gen.mathematics.splits import MODULES, Mathematics, MathematicsSet

SETS = {
    "mathematics": MathematicsSet(
        "all 56 modules of the Mathematics Dataset, with symbolic calls as steps",
        Mathematics(),
        {
            "train": 4000 * len(MODULES),
            "validation": 50 * len(MODULES),
            "interpolation": 100 * len(MODULES),
        },
    )
}
