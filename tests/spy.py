"""A callback that the processes of a test import."""

import os
import signal
from pathlib import Path

import pytorch_lightning as pl
import torch


class Spy(pl.Callback):
    """Saves what its rank saw and learnt. At `kill_at` the last rank dies as if its machine had."""

    def __init__(self, out: str = "", kill_at: int = -1):
        self.out, self.kill_at, self.questions = out, kill_at, []

    def on_train_batch_start(self, trainer, module, batch, index):
        if trainer.global_step == self.kill_at and trainer.global_rank == trainer.world_size - 1:
            os.kill(os.getpid(), signal.SIGKILL)
        self.questions += [problem.question for problem in batch]

    def on_train_end(self, trainer, module):
        seen = {"state_dict": module.state_dict(), "questions": self.questions}
        torch.save(seen, Path(self.out, f"rank{trainer.global_rank}.pt"))
