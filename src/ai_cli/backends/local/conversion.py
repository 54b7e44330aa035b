"""Turning a SmolLM or Granite checkpoint into a quantised GGUF file, without torch."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray

from ai_cli.backends.local import checkpoint
from ai_cli.backends.local.machine import cores
from ai_cli.backends.local.safetensors import Tensor, tensors_in


def convert(folder: str, target: str, quantisation: str, advance: Callable[[int], None]) -> None:
    """Writes the checkpoint in `folder` to `target`. `advance` is told of the bytes read."""
    config = checkpoint.read_json(folder, checkpoint.CONFIG)
    architecture = gguf.MODEL_ARCH[config["model_type"].upper()]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    shards = sorted(name for name in os.listdir(folder) if name.endswith(".safetensors"))
    tensors = [tensor for name in shards for tensor in tensors_in(os.path.join(folder, name))]
    kinds = [_kind_of(tensor, Kind[quantisation]) for tensor in tensors]

    with (
        closing(gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])) as writer,
        ThreadPoolExecutor(cores()) as pool,
    ):
        writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantisation}"])
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        checkpoint.add_architecture(writer, config)
        checkpoint.add_tokenizer(writer, config, folder)
        for tensor, kind in zip(tensors, kinds, strict=True):
            stem, _, suffix = tensor.name.rpartition(".")
            size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind)))
            name = f"{names[stem]}.{suffix}"
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor, kind in zip(tensors, kinds, strict=True):
            starts = range(0, tensor.shape[0], head_size)
            heads = pool.map(partial(_converted_rows, tensor, kind, head_size), starts)
            writer.write_tensor_data(np.concatenate(list(heads)))
            advance(tensor.size)


def _kind_of(tensor: Tensor, wanted: Kind) -> Kind:
    if len(tensor.shape) == 1:
        return Kind.F32
    # These give each token its probability, and suffer most from rounding.
    return Kind.Q8_0 if tensor.name.endswith(("embed_tokens.weight", "lm_head.weight")) else wanted


def _converted_rows(tensor: Tensor, kind: Kind, head_size: int, start: int) -> NDArray[Any]:
    rows = tensor.rows(start, head_size)
    if tensor.name.endswith(("q_proj.weight", "k_proj.weight")):
        # The checkpoint rotates a head's two halves against each other; llama.cpp, neighbours.
        rows = rows.reshape(2, head_size // 2, -1).swapaxes(0, 1).reshape(rows.shape)
    return gguf.quantize(rows, kind)
