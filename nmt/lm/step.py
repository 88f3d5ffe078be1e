"""A frozen language model that reads the decoder's tokens in step with it, each seeing only those before."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, logging

from nmt.engine.vocabulary import WORD_START
from nmt.lm.pretrained import Pretrained
from nmt.steps.transformer import HIDDEN, Grid

_ATTENTION = "tashih-step"


def _attend_as_told(
    _layer: nn.Module, *projected: Tensor, attend: Callable[..., Tensor], scaling: float, **_: Any
) -> tuple[Tensor, None]:
    return attend(*(part[0].transpose(0, 1).flatten(1) for part in projected[:3]), scaling), None


AttentionInterface.register(_ATTENTION, _attend_as_told)
# Here a language model is loaded in the user's own process, where it would list its unused weights.
logging.set_verbosity_error()
logging.disable_progress_bar()


def piece_embeddings(lm: Pretrained, pieces: Sequence[str], start: int) -> Tensor:
    """Each of the translator's tokens as the mean of the language model's tokens that spell it.

    Spelling whole words instead would let a token tell how its word goes on.
    """
    tokenizer, table = lm.tokenizer, lm.model.get_input_embeddings().weight
    known = tokenizer.get_vocab()

    def spelling(piece: str) -> list[int]:
        if inside := [known[name] for name in (f"##{piece}", f"##{piece.lower()}") if name in known]:
            return inside[:1]
        ids = tokenizer.encode(piece.replace(WORD_START, " "), add_special_tokens=False)
        return ids or [tokenizer.unk_token_id]

    spellings = list(map(spelling, pieces))
    spellings[start] = [tokenizer.cls_token_id if lm.masked else tokenizer.bos_token_id]
    return torch.stack([table[ids].mean(0) for ids in spellings])


class LanguageModelStep(nn.Module):
    def __init__(self, lm: Pretrained, embeddings: Tensor) -> None:
        super().__init__()
        self.body, self.embeddings, config = lm.model.base_model, nn.Buffer(embeddings), lm.model.config
        self.body.set_attn_implementation(_ATTENTION)
        self.width, heads = config.hidden_size, config.num_attention_heads
        self._shape = config.num_hidden_layers, heads, self.width // heads
        self.kept = config.num_hidden_layers * self.width
        """How many numbers a token's keys take, in all layers together."""
        self._first_place = config.pad_token_id + 1 if config.model_type == "roberta" else 0
        self._last_place = config.max_position_embeddings - 1

    def train(self, mode: bool = True) -> "LanguageModelStep":
        """Its dropout stays off."""
        return super().train(False)

    @torch.no_grad()
    def forward(
        self, rows: Sequence[Tensor], seen: Tensor, past_keys: Tensor, past_values: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`rows` and `seen` are the decoder's, and the past is [B, kept, S] twice.

        Gives the last states [N, width], and the new keys and values [N, 2, kept].
        """
        tokens, positions, cell_of_row, row_of_cell = rows
        grid, bias = Grid(cell_of_row, row_of_cell, *self._shape[1:]), torch.where(seen < 0, HIDDEN, 0.0)
        past_keys, past_values = (part.unflatten(1, self._shape) for part in (past_keys, past_values))
        new: list[Tensor] = []

        def attend(queries: Tensor, keys: Tensor, values: Tensor, scale: float) -> Tensor:
            depth, asking = len(new), grid.spread(queries * scale)
            new.append(torch.stack([keys, values], dim=1))
            scores = torch.cat([asking @ grid.spread(keys).mT, asking @ past_keys[:, depth]], dim=3)
            weights = (scores + bias[:, None]).softmax(-1)
            on_new, on_past = weights.split([positions.shape[1], past_keys.shape[-1]], dim=3)
            attended = on_new @ grid.spread(values) + on_past @ past_values[:, depth].mT
            return grid.collect(attended).view(1, len(tokens), *self._shape[1:])

        # All the rows pass as one text, so that nothing is spent on padding.
        places = (positions.flatten()[cell_of_row] + self._first_place).clamp(max=self._last_place)
        read = self.body(
            inputs_embeds=self.embeddings[tokens][None],
            position_ids=places[None],
            attend=attend,
            use_cache=False,
        )
        return read.last_hidden_state[0], torch.cat(new, dim=2)
