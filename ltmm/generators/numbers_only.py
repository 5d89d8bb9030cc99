"""The paper's "remove redundancy" generator: the LSTM decoder, attending to the numbers' states alone."""

from torch import Tensor
from torch.nn import functional

from ltmm.data.words import AS_PRINTED
from ltmm.generators.lstm import LstmGenerator
from ltmm.generators.pointer import mention_field
from ltmm.models.batching import Batch
from ltmm.models.layers import padding_bias


class NumbersOnlyGenerator(LstmGenerator):
    def remember(self, encoded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        token, kind = mention_field(batch, "token"), mention_field(batch, "kind")
        # Each number once, and the start token, so that a page without numbers leaves something to read.
        numbers = functional.pad(batch["mention_mask"] & (kind == AS_PRINTED), (1, 0), value=True)
        states = encoded.take_along_dim(functional.pad(token, (1, 0))[..., None], 1)
        return states, padding_bias(numbers)[:, None]
