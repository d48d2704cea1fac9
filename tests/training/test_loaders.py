import pytest

from lightning_calc import InputError
from lightning_calc.text.problem import Problem, Step
from lightning_calc.training.garbling import Garbled
from lightning_calc.training.loaders import EvaluationLoader, Shard, TrainingLoader


class Numbered:
    def __len__(self):
        return 205

    def take(self, indices):
        return [Problem(str(i), "", [Step("x" * (i % 7))]) for i in indices]


def numbers(batches):
    return [int(problem.question) for batch in batches for problem in batch]


def test_each_epoch_serves_every_problem_once_in_a_new_order():
    loader = TrainingLoader(Numbered(), 2, 0, Shard())
    first, second = list(loader), list(loader)
    assert len(first) == len(loader)
    assert sorted(numbers(first)) == sorted(numbers(second)) == list(range(205))
    assert numbers(first) != numbers(second)


def test_a_loader_carries_on_from_any_state():
    loader = TrainingLoader(Numbered(), 2, 0, Shard())
    batches = list(loader) + list(loader)
    for served in (1, 50, 51, 102, 103, 160):
        loader.load_state_dict({"served": served})
        assert numbers(loader) == numbers(batches[served : 103 if served < 103 else None])


def test_garbling_changes_the_matches_in_a_quarter_of_the_questions_and_repeats_itself():
    garbled = Garbled(Numbered(), r"^\d")
    questions = [problem.question for problem in garbled.take(range(100, 200))]
    assert [question[-2:] for question in questions] == [f"{n:02}" for n in range(100)]
    assert 15 < sum(question[:-2].isalpha() for question in questions) < 35
    assert [problem.question for problem in garbled.take(range(199, 99, -1))] == questions[::-1]
    with pytest.raises(InputError, match="garble"):
        Garbled(Numbered(), "(")


def test_processes_take_different_problems_and_equally_many_steps():
    first, second = (list(TrainingLoader(Numbered(), 2, 0, Shard(rank, 2))) for rank in (0, 1))
    assert len(first) == len(second)
    assert len(set(numbers(first + second))) == 204


def test_processes_evaluate_the_batches_of_one_process_in_turn():
    alone = list(EvaluationLoader(Numbered(), 10, Shard()))
    turns = zip(*(EvaluationLoader(Numbered(), 10, Shard(rank, 2)) for rank in (0, 1)), strict=True)
    assert numbers(alone) == list(range(205))
    assert [list(batch) for turn in turns for batch in turn] == [*map(list, alone), []]
