"""A plugin with a recurrent network. Choose it with `--plugin own_network.py --model.backbone gru`."""

from torch import Tensor, nn

from lightning_calc import BACKBONES, Backbone
from lightning_calc.model.batch import Questions
from lightning_calc.text.targets import Direction
from lightning_calc.text.tokenizer import PAD, Tokenizer


@BACKBONES.register("gru")
class Gru(Backbone):
    def __init__(self, tokenizer: Tokenizer, width: int = 64) -> None:
        super().__init__(tokenizer)
        self.embedding = nn.Embedding(len(tokenizer.tokens), width)
        self.encoder = nn.GRU(width, width, batch_first=True)
        self.decoder = nn.GRU(width, width, batch_first=True)
        self.head = nn.Linear(width, len(tokenizer.tokens))

    def encode(self, questions: Questions) -> Tensor:
        """The state after each question's last token."""
        states, _ = self.encoder(self.embedding(questions.ids))
        last = (questions.ids != PAD).sum(1) - 1
        return states[range(len(states)), last]

    def decode(self, direction: Direction, ids: Tensor, memory: Tensor) -> Tensor:
        memory = memory.repeat_interleave(len(ids) // len(memory), dim=0)  # a beam has several rows
        states, _ = self.decoder(self.embedding(ids) + memory[:, None], memory[None])
        return self.head(states)
