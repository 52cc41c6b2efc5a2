"""The training loop."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

import torch
from torch import Tensor

from banyan.features.safety.labels import EMOTIONS, RISKS, SETTINGS
from training.network import Network
from training.written import Example

Encode = Callable[[str], list[int]]

_BATCH, _BATCHES_SORTED_TOGETHER = 40, 12
_RATE, _WARM_UP, _SMOOTHING = 1.8e-4, 0.06, 0.04
# Where the processor lacks it, it is emulated, sixty times slower than full precision.
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def fit(network: Network, passes: Sequence[list[Example]], encode: Encode, random: Random) -> None:
    batches = [batch for examples in passes for batch in _batches(examples, encode, random)]
    optimizer = torch.optim.AdamW(network.rates(_RATE), weight_decay=0.01, fused=True)
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda at: min((at + 1) / steps / _WARM_UP, 1 - at / steps))
    network.train()
    recent = 0.0
    for step, batch in enumerate(batches, 1):
        examples = [example for example, _ in batch]
        risk, emotion = logits_of(network, batch).split([len(RISKS), len(EMOTIONS)], dim=1)
        loss = _loss(risk, RISKS, [(each.risk, each.risk_weight) for each in examples])
        loss = loss + _loss(emotion, EMOTIONS, [(each.emotion, each.emotion_weight) for each in examples])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent += loss.item() / 100
        if step % 100 == 0:
            print(f"step {step} of {steps}: loss {recent:.3f}", flush=True)
            recent = 0
    network.eval()


def logits_of(network: Network, batch: Sequence[tuple[Example, list[int]]]) -> Tensor:
    longest = max(len(pieces) for _, pieces in batch)
    padded = torch.tensor([pieces + [0] * (longest - len(pieces)) for _, pieces in batch])
    mask = torch.arange(longest) < torch.tensor([len(pieces) for _, pieces in batch])[:, None]
    settings = torch.tensor([SETTINGS.index(example.setting) for example, _ in batch])
    with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
        logits: Tensor = network(settings, padded, mask)
    return logits.float()


def _batches(examples: list[Example], encode: Encode, random: Random) -> Iterator[list[tuple[Example, list[int]]]]:
    """Of similar length, since padding costs as much as text."""
    encoded = [(example, encode(example.text)) for example in random.sample(examples, len(examples))]
    for start in range(0, len(encoded), _BATCH * _BATCHES_SORTED_TOGETHER):
        some = sorted(encoded[start : start + _BATCH * _BATCHES_SORTED_TOGETHER], key=lambda each: len(each[1]))
        batches = [some[at : at + _BATCH] for at in range(0, len(some), _BATCH)]
        yield from random.sample(batches, len(batches))


def _loss(logits: Tensor, labels: Sequence[str], answers: list[tuple[tuple[str, ...], float]]) -> Tensor:
    """Of the chance given to all the right labels together."""
    is_right = torch.tensor([[label in right or not right for label in labels] for right, _ in answers])
    weights = torch.tensor([weight * bool(right) for right, weight in answers])
    chances = logits.log_softmax(1)
    surprise = -chances.masked_fill(~is_right, -torch.inf).logsumexp(1)
    return ((surprise - _SMOOTHING * chances.mean(1)) * weights).sum() / _BATCH
