"""The reader while it learns: the base encoder with a smaller vocabulary, a vector for each setting, and two heads."""

import torch
from torch import Tensor, nn
from transformers import BertModel

from banyan.features.safety.labels import EMOTIONS, RISKS, SETTINGS

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FROZEN_LAYERS = 2
_SLOWER_A_LAYER = 0.88


class Network(nn.Module):
    def __init__(self, rows: list[int]) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(
            BASE, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        self.bert.set_input_embeddings(nn.Embedding.from_pretrained(self.bert.get_input_embeddings().weight[rows]))
        for frozen in (self.bert.embeddings, *self.bert.encoder.layer[:_FROZEN_LAYERS]):
            frozen.requires_grad_(False)
        width = self.bert.config.hidden_size
        # Added to every token. They stay as drawn: the layers learn what each means.
        vectors = 0.01 * torch.randn(len(SETTINGS), width)
        vectors[SETTINGS.index("plain")] = 0
        self.settings = nn.Embedding.from_pretrained(vectors)
        self.head = nn.Linear(width, len(RISKS) + len(EMOTIONS))

    def forward(self, settings: Tensor, pieces: Tensor, mask: Tensor) -> Tensor:
        words = nn.functional.dropout(self.bert.get_input_embeddings()(pieces), 0.1, self.training)
        words = words + self.settings(settings)[:, None]
        states = self.bert(inputs_embeds=words, attention_mask=mask).last_hidden_state
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        logits: Tensor = self.head(nn.functional.dropout(mean, 0.1, self.training))
        return logits

    def rates(self, top: float) -> list[dict[str, object]]:
        """Lower layers learn more slowly, so that they keep what they know of words that no example has."""
        layers = reversed(self.bert.encoder.layer[_FROZEN_LAYERS:])
        slowing = [
            {"params": each.parameters(), "lr": top * _SLOWER_A_LAYER**depth} for depth, each in enumerate(layers)
        ]
        return [{"params": self.head.parameters(), "lr": 20 * top}, *slowing]
