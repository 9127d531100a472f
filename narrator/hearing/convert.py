"""Turns a Whisper checkpoint, with its tuning, into an 8-bit CTranslate2 model, once, without torch."""

import json
import shutil
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from narrator.isolation import Isolated
from narrator.language import text
from narrator.storage import folders
from narrator.storage.models import ModelMissingError, model_file

FORMAT = 3
SOURCES = ("config.json", "tokenizer.json", "model.safetensors")
SIZES = "sizes.json"  # It is written last, and vouches for the other files.


def converted(repo: str) -> Path:
    """The folder of the converted model, with its tokenizer. One that is not whole is made again."""
    if not is_converted(repo):
        for name in SOURCES:
            model_file(repo, name)  # This process can show a download's progress, and the child can't.
        Isolated(text("laptop.subject.conversion", repo=repo), patience=900).call(convert, repo)
    return _folder(repo)


def tuning_file(repo: str) -> Path:
    """Where scripts/tuning/tune.py puts its changes to the weights. Not every model has any."""
    return Path(__file__).with_name(f"{repo.partition('/')[2]}.safetensors")


def is_converted(repo: str) -> bool:
    folder = _folder(repo)
    try:
        sizes = json.loads((folder / SIZES).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def convert(repo: str) -> None:
    """This runs native code and takes much memory, so it belongs in a child process."""
    folder = _folder(repo)
    draft = Path(f"{folder}.draft")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if is_converted(repo):
                return
            try:
                draft.mkdir(exist_ok=True)
                _write_model(draft, tuning_file(repo), *(model_file(repo, name) for name in SOURCES))
                sizes = {file.name: file.stat().st_size for file in draft.iterdir()}
                for name in sizes:
                    (draft / name).replace(folder / name)
                (folder / SIZES).write_text(json.dumps(sizes), encoding="utf-8")
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            # Other editions, with another format or tuning, take hundreds of megabytes each.
            for other in {*folder.parent.glob(f"{folder.name.rpartition('-')[0]}-[0-9]*/")} - {folder}:
                shutil.rmtree(other, ignore_errors=True)
    except OSError as error:
        reason = error.strerror or error
        raise ModelMissingError(text("laptop.models.cannot_convert", folder=folder, reason=reason)) from error


def _folder(repo: str) -> Path:
    return folders.cache() / "hearing" / f"{repo.replace('/', '--')}-{_edition(repo)}"


@cache
def _edition(repo: str) -> str:
    tuning = tuning_file(repo)
    return f"{FORMAT}.{zlib.crc32(tuning.read_bytes()):08x}" if tuning.exists() else str(FORMAT)


def _write_model(folder: Path, tuning: Path, config_file: Path, tokenizer_file: Path, weights: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file

    config, tokenizer = json.loads(config_file.read_bytes()), json.loads(tokenizer_file.read_bytes())
    shutil.copyfile(tokenizer_file, folder / "tokenizer.json")
    checkpoint = _Checkpoint(weights, load_file(tuning) if tuning.exists() else {})

    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    names = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    names |= {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    vocabulary = [names.get(number, f"<|{number}|>") for number in range(config["vocab_size"])]
    spec.register_vocabulary(vocabulary)
    checkpoint.fill_encoder(spec.encoder)
    checkpoint.fill_decoder(spec.decoder)
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


class _Checkpoint:
    """Reads and quantises a tensor at a time, so that the gigabyte of floats is never in memory."""

    def __init__(self, path: Path, tuning: dict[str, NDArray[np.float16]]) -> None:
        self._path, self._tuning = path, tuning

    def fill_encoder(self, spec: Any) -> None:
        self._copy(spec.conv1, "encoder.conv1")
        self._copy(spec.conv2, "encoder.conv2")
        self._fill_stack(spec, "encoder")
        for number, layer in enumerate(spec.layer):
            self._fill_layer(layer, f"encoder.layers.{number}")

    def fill_decoder(self, spec: Any) -> None:
        _quantise(spec.embeddings, self._read("decoder.embed_tokens.weight"))
        spec.projection.weight = spec.embeddings.weight
        spec.projection.weight_scale = spec.embeddings.weight_scale
        self._fill_stack(spec, "decoder")
        for number, layer in enumerate(spec.layer):
            name = f"decoder.layers.{number}"
            self._fill_layer(layer, name)
            self._fill_norm(layer.attention.layer_norm, f"{name}.encoder_attn_layer_norm")
            for linear, parts in zip(layer.attention.linear, (["q"], ["k", "v"], ["out"]), strict=True):
                self._fill_linear(linear, *(f"{name}.encoder_attn.{part}_proj" for part in parts))

    def _fill_stack(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self._read(f"{name}.embed_positions.weight")
        self._fill_norm(spec.layer_norm, f"{name}.layer_norm")

    def _fill_layer(self, spec: Any, name: str) -> None:
        self._fill_norm(spec.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
        for linear, parts in zip(spec.self_attention.linear, (["q", "k", "v"], ["out"]), strict=True):
            self._fill_linear(linear, *(f"{name}.self_attn.{part}_proj" for part in parts))
        self._fill_norm(spec.ffn.layer_norm, f"{name}.final_layer_norm")
        self._fill_linear(spec.ffn.linear_0, f"{name}.fc1")
        self._fill_linear(spec.ffn.linear_1, f"{name}.fc2")

    def _fill_linear(self, spec: Any, *names: str) -> None:
        weights = [self._tuned(name) for name in names]
        _quantise(spec, np.concatenate(weights))
        # Whisper's key projections have no bias.
        spec.bias = np.concatenate(
            [
                np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self._read(f"{name}.bias")
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def _fill_norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _copy(self, spec: Any, name: str) -> None:
        spec.weight, spec.bias = self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _tuned(self, name: str) -> NDArray[np.float32]:
        """The change to a layer's weights is kept as the product of two thin matrices (LoRA)."""
        weight = self._read(f"{name}.weight")
        if self._tuning:
            first, second = (self._tuning[f"model.{name}.lora_{part}"].astype(np.float32) for part in "BA")
            weight += first @ second
        return weight

    def _read(self, name: str) -> NDArray[np.float32]:
        from safetensors import safe_open

        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(f"model.{name}"), np.float32)


def _quantise(spec: Any, weight: NDArray[np.float32]) -> None:
    """Overwrites `weight`, to save a copy of it."""
    spec.weight_scale = 127 / np.maximum(weight.max(axis=1), -weight.min(axis=1)).clip(min=1e-9)
    weight *= spec.weight_scale[:, None]
    spec.weight = np.rint(weight, out=weight).astype(np.int8)
