import pytest

from ai_cli.backends.local import catalog
from ai_cli.core.errors import UsageError

FILES = [
    "README.md",
    "mmproj-Q4_K_M.gguf",
    "m-IQ4_K_M.gguf",
    "m-Q4_K_M.gguf",
    "m.Q8_0.gguf",
    "m-bf16.gguf",
    "big/m-f16-00001-of-00002.gguf",
    "big/m-f16-00002-of-00002.gguf",
]


@pytest.mark.parametrize(
    ("variant", "chosen"),
    [
        ("", "m-Q4_K_M.gguf"),
        ("q4_k_m", "m-Q4_K_M.gguf"),
        ("Q8_0", "m.Q8_0.gguf"),
        ("M.q8_0.GGUF", "m.Q8_0.gguf"),
        ("f16", "big/m-f16-00001-of-00002.gguf"),
        ("big/m-f16-00001-of-00002.gguf", "big/m-f16-00001-of-00002.gguf"),
        ("Q4_K", None),
        ("README.md", None),
    ],
)
def test_a_variant_names_one_file(variant, chosen):
    assert catalog.choose(FILES, variant) == chosen


def test_the_first_part_of_a_split_model_comes_last():
    assert catalog.parts_of(FILES[-2], [*FILES, "big/m-f16.gguf"]) == [FILES[-1], FILES[-2]]


@pytest.mark.parametrize(
    ("model", "is_file"),
    [
        ("m.gguf", True),
        ("models/m.GGUF", True),
        ("~/blobs/sha256-1234", True),
        ("owner/name", False),
        ("owner/name:m.gguf", False),
    ],
)
def test_files_are_told_from_repositories(model, is_file):
    assert catalog.is_file_name(model) == is_file


def test_a_pasted_address_names_its_repository():
    assert catalog.hub_model("https://huggingface.co/a/b:Q8_0") == ("a/b", "Q8_0")


@pytest.mark.parametrize("model", ["gpt-4o", "a/b/c", "a/..", "a b/c"])
def test_other_names_are_refused(model):
    with pytest.raises(UsageError, match="cannot be"):
        catalog.hub_model(model)
