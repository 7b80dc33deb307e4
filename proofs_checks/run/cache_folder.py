"""Where the cache is. It stands apart from the cache, which imports the kernel."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("LEMMATA_CACHE_DIR"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("lemmata", appauthor=False)
