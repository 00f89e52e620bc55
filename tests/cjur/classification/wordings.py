"""The wordings of `wordings.txt`, each with its outcome."""

from pathlib import Path


def _read():
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            outcome = line.strip("[]")
        elif line and not line.startswith("#"):
            yield line, outcome


WORDINGS = list(_read())
