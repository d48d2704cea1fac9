"""A callback that the processes of a test import, and a stand-in for SLURM's `scontrol`."""

import os
import signal
from pathlib import Path

import pytorch_lightning as pl
import torch


def fake_scontrol(monkeypatch, status=0):
    """Puts a program on the PATH that writes its arguments to the file `called`."""
    Path("bin").mkdir()
    Path("bin/scontrol").write_text(f'#!/bin/sh\necho "$@" >> called\nexit {status}\n')
    Path("bin/scontrol").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").absolute()), prepend=os.pathsep)


class Spy(pl.Callback):
    """Saves what its rank saw and learnt.

    The last rank gets the signal `sent` after `kill_at` steps, in the next batch that it takes `during`.
    """

    def __init__(self, out: str = "", kill_at: int = -1, sent: str = "SIGKILL", during: str = "train"):
        self.out, self.kill_at, self.sent, self.during, self.questions = out, kill_at, sent, during, []

    def _signal(self, trainer, *_):
        is_due = trainer.global_step == self.kill_at and trainer.state.stage == self.during
        if is_due and trainer.global_rank == trainer.world_size - 1:
            self.kill_at = -1
            os.kill(os.getpid(), signal.Signals[self.sent])

    on_validation_batch_end = on_test_batch_end = _signal

    def on_train_batch_start(self, trainer, module, batch, index):
        self._signal(trainer)
        self.questions += [problem.question for problem in batch]

    def on_train_end(self, trainer, module):
        seen = {"state_dict": module.state_dict(), "questions": self.questions}
        torch.save(seen, Path(self.out, f"rank{trainer.global_rank}.pt"))


class EarlySigterm(pl.Callback):
    """It comes while Lightning's own handler is still in place."""

    def on_test_start(self, trainer, module):
        os.kill(os.getpid(), signal.SIGTERM)
