"""Turning one of OpenAI's Whisper checkpoints into whisper.cpp's file format, without torch."""

import json
import os
import struct
from typing import Any, BinaryIO

import numpy as np

from ai_cli.backends.local.safetensors import Tensor, tensors_in

FILES = ("config.json", "preprocessor_config.json", "vocab.json", "model.safetensors")

_MAGIC = 0x67676D6C
_HEADER = (
    *("vocab_size", "max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers"),
    *("max_target_positions", "d_model", "decoder_attention_heads", "decoder_layers"),
    "num_mel_bins",
)
# Applied in order.
_RENAMED = (
    ("encoder.layer_norm", "encoder.ln_post"),
    ("decoder.layer_norm", "decoder.ln"),
    ("embed_positions.weight", "positional_embedding"),
    ("embed_tokens", "token_embedding"),
    ("layers", "blocks"),
    ("final_layer_norm", "mlp_ln"),
    ("_layer_norm", "_ln"),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
)


def convert(folder: str, target: str) -> None:
    config, features, vocabulary = (_read_json(folder, name) for name in FILES[:3])
    filters = np.array(features["mel_filters"], "<f4")
    tokens = sorted(vocabulary.keys() - {"<|endoftext|>"}, key=vocabulary.get)
    byte_of = _bytes_by_letter()
    with open(target, "wb") as file:
        has_half_floats = 1
        _write_numbers(file, _MAGIC, *(config[name] for name in _HEADER), has_half_floats)
        _write_numbers(file, *filters.shape)
        file.write(filters.tobytes())
        _write_numbers(file, len(tokens))
        for token in tokens:
            _write_numbers(file, len(token))
            file.write(bytes(byte_of[letter] for letter in token))
        for tensor in tensors_in(os.path.join(folder, FILES[3])):
            if tensor.name.startswith("model."):
                _write_tensor(file, tensor)
        file.flush()
        os.fsync(file.fileno())


def _write_tensor(file: BinaryIO, tensor: Tensor) -> None:
    name = tensor.name.removeprefix("model.")
    for old, new in _RENAMED:
        name = name.replace(old, new)
    is_half = len(tensor.shape) > 1 and "positional" not in name
    shape = (*tensor.shape, 1) if "conv" in name and name.endswith("bias") else tensor.shape
    _write_numbers(file, len(shape), len(name), is_half, *reversed(shape))
    file.write(name.encode())
    file.write(tensor.rows(0, shape[0]).astype("<f2" if is_half else "<f4").tobytes())


def _bytes_by_letter() -> dict[str, int]:
    """The vocabulary spells a printable byte as itself, and the others from U+0100 on."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    return {chr(b): b for b in printable} | {chr(256 + n): b for n, b in enumerate(others)}


def _write_numbers(file: BinaryIO, *numbers: int) -> None:
    file.write(struct.pack(f"<{len(numbers)}i", *numbers))


def _read_json(folder: str, name: str) -> Any:
    with open(os.path.join(folder, name), "rb") as file:
        return json.load(file)
