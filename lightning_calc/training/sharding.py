"""A strategy that divides weights, gradients and optimizer state among the processes, with torch's FSDP."""

from typing import Any

from pytorch_lightning.strategies import DDPStrategy
from torch import Tensor
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import FSDPModule, fully_shard
from torch.distributed.tensor import DTensor, distribute_tensor
from torch.optim import Optimizer
from torch.utils._pytree import tree_map_only

from lightning_calc.errors import InputError


class Sharded(DDPStrategy):
    """Its checkpoints are whole, so they open like those of any other fit.

    Weights stay gathered from the forward pass to the backward pass. Otherwise the processes would
    wait for each other in a search, in which each takes its own number of steps.
    """

    def configure_ddp(self) -> None:
        assert self.lightning_module is not None
        if not (parts_to_shard := getattr(self.lightning_module.network, "parts_to_shard", None)):
            raise InputError("only a language model can be sharded; leave out trainer.strategy")
        mesh = init_device_mesh(self.root_device.type, (self.world_size,))
        for part in parts_to_shard():
            fully_shard(part, mesh=mesh, reshard_after_forward=False)

    def on_validation_start(self) -> None:
        """A process without a batch would not take part in gathering the weights."""
        for part in self._parts():
            part.unshard()

    def on_validation_end(self) -> None:
        for part in self._parts():
            part.reshard()

    def lightning_module_state_dict(self) -> dict[str, Any]:
        return _whole(super().lightning_module_state_dict())

    def optimizer_state(self, optimizer: Optimizer) -> dict[str, Any]:
        return _whole(super().optimizer_state(optimizer))

    def load_optimizer_state_dict(self, checkpoint: Any) -> None:
        super().load_optimizer_state_dict(checkpoint)
        for weight, state in self.optimizers[0].state.items():
            assert isinstance(weight, DTensor)
            for key in sorted(state.keys() - {"step"}):  # The processes must scatter in the same order.
                state[key] = distribute_tensor(state[key], weight.device_mesh, weight.placements)

    def _parts(self) -> list[FSDPModule]:
        assert self.model is not None
        return [module for module in self.model.modules() if isinstance(module, FSDPModule)]


def _whole(state: dict[str, Any]) -> dict[str, Any]:
    def gathered(shard: DTensor) -> Tensor:
        return shard.full_tensor().cpu()

    return tree_map_only(DTensor, gathered, state)
