"""Finds model files: in the folder that NARRATOR_MODELS names, or else fetched once from Hugging Face."""

import os
from pathlib import Path

from narrator.errors import NarratorError


class ModelMissingError(NarratorError):
    pass


def model_file(repo: str, name: str) -> Path:
    """The file `name` of `repo`. The network is touched only if it has never been fetched."""
    if folder := os.environ.get("NARRATOR_MODELS"):
        path = Path(folder, repo, name)
        if not path.is_file():
            raise ModelMissingError(f"The models folder has no {path}.")
        return path

    from huggingface_hub import (
        get_hf_file_metadata,
        hf_hub_download,
        hf_hub_url,
        try_to_load_from_cache,
    )

    if isinstance(cached := try_to_load_from_cache(repo, name), str):
        return Path(cached)
    try:
        # With no network this fails at once, where the download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(repo, name))
        return Path(hf_hub_download(repo, name))
    except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
        raise ModelMissingError(
            f"Could not fetch {repo} from Hugging Face. Connect to the internet and run `narrator check`."
        ) from error
