"""School problems from grade 3 to a first algebra course, each with its line of equations."""

from data_gen.school.splits import School, school_problem

SETS = {
    "school": School(
        "school word problems, generated and model-written",
        school_problem,
        {"train": 20_000, "validation": 400},
    )
}
