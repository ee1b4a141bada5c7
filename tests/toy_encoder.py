"""A two-layer RoBERTa with random weights and a byte vocabulary, for tests that need no download."""

import json

import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, LAYERS = 32, 2, 2


def _byte_alphabet():
    """The characters by which a byte-level tokenizer writes the 256 bytes."""
    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    return [chr(code) for code in (*visible, *range(256, 256 + 256 - len(visible)))]


def write_base(folder, seed=0):
    folder.mkdir(parents=True)
    vocabulary = {token: number for number, token in enumerate(["<s>", "<pad>", "</s>", *_byte_alphabet()])}
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    tokenizer = {
        "version": "1.0",
        "added_tokens": [{"id": 2, "content": "</s>", "special": True, **flags}],
        "pre_tokenizer": byte_level,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
    }
    config = {
        "model_type": "roberta",
        "hidden_size": WIDTH,
        "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS,
        "max_position_embeddings": 514,
        "layer_norm_eps": 1e-5,
        "bos_token_id": 0,
        "pad_token_id": 1,
        "eos_token_id": 2,
    }
    rng = np.random.default_rng(seed)
    weights = {
        "embeddings.word_embeddings.weight": rng.normal(size=(len(vocabulary), WIDTH)),
        "embeddings.position_embeddings.weight": rng.normal(size=(514, WIDTH)) / 4,
        "embeddings.token_type_embeddings.weight": rng.normal(size=(1, WIDTH)) / 4,
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        shapes = {
            f"attention.{name}": (WIDTH, WIDTH)
            for name in ("self.query", "self.key", "self.value", "output.dense")
        }
        shapes |= {"intermediate.dense": (2 * WIDTH, WIDTH), "output.dense": (WIDTH, 2 * WIDTH)}
        for name, shape in shapes.items():
            weights[f"{layer}.{name}.weight"] = rng.normal(size=shape) / 8
            weights[f"{layer}.{name}.bias"] = rng.normal(size=shape[0]) / 8
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = rng.uniform(0.5, 1.5, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = rng.normal(size=WIDTH) / 8
    save_file(
        {f"roberta.{name}": value.astype(np.float32) for name, value in weights.items()},
        folder / "model.safetensors",
    )
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(config))
    return weights
