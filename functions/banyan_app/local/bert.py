"""A BERT sentence encoder on ONNX Runtime, converted from the publisher's safetensors without PyTorch.

The layers are stored as 8-bit integers. The vocabulary's table is four fifths of the model and mostly other languages,
so it stays outside the graph, in a file of which only the rows in use are ever read.

As a program, this converts: python -m banyan_app.local.bert WEIGHTS PIECES FOLDER
"""

import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

WIDTH, LAYERS, HEADS, MAX_TOKENS = 384, 12, 12, 128
GRAPH, WORDS, PIECES = "layers.onnx", "words.npy", "pieces.model"
_START, _END, _UNKNOWN = 0, 2, 3


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is already made of fused operators, and the one that the optimiser would add is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # It would keep a plan of its memory for each length of text.
        options.enable_mem_pattern = False
        self._layers = onnxruntime.InferenceSession(str(folder / GRAPH), options, ["CPUExecutionProvider"])
        self._words = np.load(folder / WORDS, mmap_mode="r")
        self._pieces = SentencePieceProcessor(model_file=str(folder / PIECES))
        # A message is embedded as a query, and again a few seconds later for the index.
        self._recent = lru_cache(maxsize=256)(self._run)

    def encode(self, text: str) -> list[float]:
        # The model numbers its pieces one higher than SentencePiece, whose 0 is the unknown piece.
        pieces = [piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text[: MAX_TOKENS * 16])]
        vector: list[float] = self._recent((_START, *pieces[: MAX_TOKENS - 2], _END)).tolist()
        return vector

    def _run(self, ids: tuple[int, ...]) -> NDArray[np.float32]:
        inputs = {"words": self._words[list(ids)].astype(np.float32)[None], "positions": np.arange(len(ids))}
        mean: NDArray[np.float32] = self._layers.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def convert(weights: Path, pieces: Path, folder: Path) -> None:
    (folder / PIECES).write_bytes(pieces.read_bytes())
    with safe_open(weights, "numpy") as tensors:
        table = tensors.get_slice("embeddings.word_embeddings.weight")
        rows = table.get_shape()[0]
        words = np.lib.format.open_memmap(folder / WORDS, "w+", np.float16, (rows, WIDTH))
        for start in range(0, rows, 8192):
            words[start : start + 8192] = table[start : min(start + 8192, rows)]
        words.flush()
        _Graph(tensors).save(folder / GRAPH)


class _Graph:
    def __init__(self, tensors: Any) -> None:
        import onnx

        self._onnx, self._read = onnx, tensors.get_tensor
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def save(self, path: Path) -> None:
        table = self._read("embeddings.position_embeddings.weight")[:MAX_TOKENS]
        table = table + self._read("embeddings.token_type_embeddings.weight")[0]
        state = self._add_and_normalise("words", self._node("Gather", table, "positions"), "embeddings")
        for layer in range(LAYERS):
            state = self._layer(state, f"encoder.layer.{layer}")
        helper, kinds = self._onnx.helper, self._onnx.TensorProto
        inputs = [
            helper.make_tensor_value_info("words", kinds.FLOAT, [1, "tokens", WIDTH]),
            helper.make_tensor_value_info("positions", kinds.INT64, ["tokens"]),
        ]
        output = helper.make_tensor_value_info(state, kinds.FLOAT, [1, "tokens", WIDTH])
        graph = helper.make_graph(self._nodes, "encoder", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        self._onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=9), path)

    def _layer(self, state: str, name: str) -> str:
        heads = [self._linear(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", *heads, domain="com.microsoft", num_heads=HEADS)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        state = self._add_and_normalise(state, attended, f"{name}.attention.output")
        widened = self._node("Gelu", self._linear(state, f"{name}.intermediate.dense"))
        return self._add_and_normalise(state, self._linear(widened, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, state: str, name: str) -> str:
        weight = self._read(f"{name}.weight").T
        # Seven bits of the eight: the full range overflows on processors without VNNI.
        scale = np.abs(weight).max(axis=0) / 63
        integers, zeros = np.round(weight / scale).astype(np.int8), np.zeros(len(scale), np.int8)
        bias = self._read(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", state, integers, scale, zeros, bias, domain="com.microsoft")

    def _add_and_normalise(self, first: str, second: str, name: str) -> str:
        gain, bias = self._read(f"{name}.LayerNorm.weight"), self._read(f"{name}.LayerNorm.bias")
        return self._node("LayerNormalization", self._node("Add", first, second), gain, bias, epsilon=1e-12)

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        output = f"node{len(self._nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(self._onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
