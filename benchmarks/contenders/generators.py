"""Probability problems on one core. DeepMind's generator runs in an environment of its own."""

from timing import Work


def ours() -> Work:
    from data_gen.generate import _chunk
    from data_gen.probability import Probability

    return Work(lambda: _chunk(Probability(), 0, "train", 2000, 0), 2000)


def deepmind() -> Work:
    import random

    import numpy as np
    from mathematics_dataset.modules import probability

    modules = probability.train(lambda entropy: entropy)
    pair = [modules["swr_p_level_set"], modules["swr_p_sequence"]]

    def run() -> None:
        random.seed(0)
        np.random.seed(0)
        for module in pair * 100:
            problem = module()
            str(problem.question), str(problem.answer)

    return Work(run, 200)
