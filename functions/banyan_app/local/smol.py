"""The fallback chat model, SmolLM2-135M-Instruct. Its makers publish safetensors, which we rewrite as GGUF."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from banyan_app.local.downloads import HubFile, Progress, derived
from banyan_app.local.settings import LocalSettings

if TYPE_CHECKING:
    from gguf import GGUFWriter

NAME = "SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
DIGESTS = {
    "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
    "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
    "tokenizer_config.json": "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
    "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
}


def path(settings: LocalSettings) -> Path:
    return settings.cache_dir / "models" / f"{NAME}-Q8_0.gguf"


def fetch(settings: LocalSettings, progress: Progress | None = None) -> Path:
    def build(target: Path) -> None:
        sources = [HubFile(f"HuggingFaceTB/{NAME}", name, digest, REVISION) for name, digest in DIGESTS.items()]
        *_, weights = [source.fetch(settings, progress) for source in sources]
        _convert(weights.parent, target)
        weights.unlink()

    return derived(path(settings), build)


def _convert(source: Path, target: Path) -> None:
    from gguf import GGUFWriter

    config = json.loads((source / "config.json").read_bytes())
    writer = GGUFWriter(target, arch="llama")
    _add_shape(writer, config)
    _add_vocabulary(writer, source)
    _add_weights(writer, source, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: "GGUFWriter", config: dict[str, Any]) -> None:
    for key, add in {
        "num_hidden_layers": writer.add_block_count,
        "max_position_embeddings": writer.add_context_length,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rope_theta": writer.add_rope_freq_base,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
    }.items():
        add(config[key])


def _add_vocabulary(writer: "GGUFWriter", source: Path) -> None:
    from gguf import SpecialVocab, TokenType

    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    tokens = [by_id[number] for number in range(len(by_id))]
    controls = {added["content"] for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([TokenType.CONTROL if token in controls else TokenType.NORMAL for token in tokens])
    writer.add_add_bos_token(False)
    SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _add_weights(writer: "GGUFWriter", source: Path, config: dict[str, Any]) -> None:
    import gguf
    import ml_dtypes  # noqa: F401 - teaches numpy bfloat16
    import numpy as np
    from safetensors.numpy import load_file

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    # Rotary embedding pairs the two halves of a head in transformers, and neighbouring rows in llama.cpp.
    neighbours = np.arange(head_size).reshape(2, -1).T.ravel()
    for key, stored in load_file(source / "model.safetensors").items():
        name, weights = f"{names[key.removesuffix('.weight')]}.weight", stored.astype(np.float32)
        if key.endswith(("q_proj.weight", "k_proj.weight")):
            weights = weights.reshape(-1, head_size, weights.shape[1])[:, neighbours].reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim > 1 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
