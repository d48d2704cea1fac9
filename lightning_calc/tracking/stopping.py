"""Stops a run in good order on SIGTERM, and on the signal by which SLURM asks a job to requeue itself.

Lightning's own handlers save and talk to other processes wherever the signal finds them, such as in the
middle of a step. Ours only note the signal, and all processes act on it together between steps.
"""

import os
import signal
import subprocess
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import pytorch_lightning as pl
from pytorch_lightning.plugins.environments import LightningEnvironment

from lightning_calc.tracking.checkpoints import has_stepped
from lightning_calc.training import processes


class StopOnSignal(pl.Callback):
    """`save` writes the checkpoint to resume from. The exit status is 128 plus the signal's number."""

    def __init__(self, save: Callable[[pl.Trainer], None] | None, requeue_signal: int | None) -> None:
        self.save, self.requeue_signal = save, requeue_signal
        self._received = 0  # by this process
        self._agreed = 0  # by all
        self._stepped = False

    def _listen(self, trainer: pl.Trainer, module: pl.LightningModule) -> None:
        """Lightning has just installed its handlers, and puts the earlier ones back when it ends."""

        def note(number: int, frame: object) -> None:
            if number == signal.SIGTERM and trainer.state.fn != "fit":  # there is nothing to save
                if trainer.strategy.launcher:
                    trainer.strategy.launcher.kill(number)
                self._leave(trainer, number)
            if self._received != signal.SIGTERM:
                self._received = number

        if threading.current_thread() is threading.main_thread():
            for number in filter(None, (signal.SIGTERM, self.requeue_signal)):
                signal.signal(number, note)
        if trainer.received_sigterm:  # just before now, which Lightning heeds only in training
            note(signal.SIGTERM, None)

    on_train_start = on_validation_start = on_test_start = on_predict_start = _listen  # type: ignore[assignment]

    def on_train_batch_end(
        self, trainer: pl.Trainer, module: pl.LightningModule, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        # After the last step the fit ends first, since a resumed one would not validate any more.
        self._stepped = has_stepped(trainer, batch_idx) and not trainer.should_stop
        if self._stepped:
            self._agree(trainer)

    def _before_batch(self, trainer: pl.Trainer, *_: Any, **__: Any) -> None:
        """Leaving only now lets Lightning log the step that was saved."""
        if not self._agreed and not trainer.training and (self._stepped or trainer.state.fn != "fit"):
            self._agree(trainer)
        if self._agreed:
            self._leave(trainer, self._agreed)

    on_train_batch_start = on_validation_batch_start = _before_batch
    on_test_batch_start = on_predict_batch_start = _before_batch

    def teardown(self, trainer: pl.Trainer, module: pl.LightningModule, stage: str) -> None:
        """The work is done, but whatever started it must not go on to more."""
        self.save = None
        self._agree(trainer)
        if self._agreed:
            self._leave(trainer, self._agreed)

    def _agree(self, trainer: pl.Trainer) -> None:
        if self._agreed or not trainer.strategy.reduce_boolean_decision(bool(self._received), all=False):
            return
        received, self._received = processes.gathered(self._received), 0
        if self.save:
            self.save(trainer)
        if signal.SIGTERM in received:
            self._agreed = signal.SIGTERM
        elif trainer.strategy.broadcast(trainer.is_global_zero and _requeue()):
            self._agreed = max(received)

    def _leave(self, trainer: pl.Trainer, number: int) -> NoReturn:
        how = f" at step {trainer.global_step}; resume with --ckpt_path {trainer.default_root_dir}"
        processes.say(f"\nstopped by {signal.Signals(number).name}{how if self.save else ''}")
        # When a child fails, Lightning kills the process that started it, which is still closing its logs.
        environment = getattr(trainer.strategy, "cluster_environment", None)
        is_child = isinstance(environment, LightningEnvironment) and trainer.local_rank > 0
        raise SystemExit(0 if is_child else 128 + number)


def _requeue() -> bool:
    job = os.environ.get("SLURM_JOB_ID", "")
    if array := os.environ.get("SLURM_ARRAY_JOB_ID"):
        job = f"{array}_{os.environ['SLURM_ARRAY_TASK_ID']}"
    try:
        subprocess.run(["scontrol", "requeue", job], check=True)
    except subprocess.CalledProcessError as error:
        processes.say(f"warning: scontrol did not requeue the job (status {error.returncode}); it goes on")
    except OSError as error:
        processes.say(f"warning: cannot run scontrol to requeue the job ({error.strerror}); it goes on")
    else:
        return True
    return False
