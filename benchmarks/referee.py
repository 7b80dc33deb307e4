"""How much of real papers is proved with no comments added, and how often a right step is flagged.

Usage: python benchmarks/referee.py FOLDER [--labels FILE] [NAME...]

Each subfolder of FOLDER is one paper. If FOLDER holds `manifest.json`, a list of {"name", "main"}, that names
their main files. Each line of the labels is a JSON object with a step's `document`, `file`, `line`, `nth` on
that line, `kind` ("claim" or another word), and `true` ("yes", "no" or another word).
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from papers import VERIFY, measure

FINDINGS = ("refuted", "undefined", "vacuous")
Record = dict[str, Any]


def is_flagged(result: Record) -> bool:
    return bool(result.get("suspect")) or result["verdict"] in FINDINGS


def targets(folder: Path) -> dict[str, str]:
    if (manifest := folder / "manifest.json").exists():
        return {paper["name"]: paper["main"] for paper in json.loads(manifest.read_text())}
    return {path.name: "." for path in sorted(folder.iterdir()) if path.is_dir()}


def against_labels(results: list[Record], labels: list[Record], root: Path) -> Counter[str]:
    figures = Counter[str]()
    for label in labels:
        place = (root / label["file"]).resolve(), label["line"]
        on_the_line = [r for r in results if (Path(r["file"]).resolve(), r["line"]) == place]
        found = on_the_line[label["nth"] - 1 : label["nth"]]
        truth = {"yes": "true", "no": "false"}.get(label["true"], "unsure")
        figures[truth] += 1
        figures[f"{truth} and proved"] += any(result["verdict"] == "proved" for result in found)
        if truth == "true" or label["kind"] != "claim":
            figures.update({"innocent": 1, "innocent and flagged": any(map(is_flagged, found))})
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--labels", type=Path)
    chosen = parser.parse_intermixed_args()
    labels = [json.loads(line) for line in chosen.labels.read_text().splitlines()] if chosen.labels else []
    total = Counter[str]()
    for name, main_file in targets(chosen.folder).items():
        if chosen.names and name not in chosen.names:
            continue
        root = chosen.folder / name
        wall, _, peak, output = measure(
            [*VERIFY, root / main_file, "--root", root, "--timeout", "5"], worst=1
        )
        results = json.loads(output)["results"]
        claims = [result for result in results if result.get("role") == "claim"]
        own = Counter(
            steps=len(results),
            claims=len(claims),
            proved=sum(result["verdict"] == "proved" for result in claims),
            flagged=sum(map(is_flagged, claims)),
            unread=sum(result["verdict"] == "skipped" for result in claims),
        )
        judged = sum(result["verdict"] != "skipped" for result in results)
        pace = 200 * wall / max(judged, 1)
        cost = f"{wall:.0f} s, or {pace:.0f} s for 200 judged steps, {peak / 2**20:.0f} MB"
        print(f"{name}: {dict(own)}, {cost}", flush=True)
        for result in filter(is_flagged, claims):
            print(f"  {result['id']}: {result['reason']}")
        total += own + against_labels(results, [label for label in labels if label["document"] == name], root)
    print(json.dumps(total))


if __name__ == "__main__":
    main()
