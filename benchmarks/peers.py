"""lemmata, Z3, cvc5, SymPy, Triples and plain Hypothesis on the same claims, scored in Markdown tables.

Every claim runs in a worker process that has a memory cap and is killed if it overruns. Times leave
out the worker's start, and lemmata's are processor times. A claim with no `expect` is true, and its
family is its first tag. The held-out third is the third, sixth, ninth, ... claim of the file. PAR-2 is
the mean time a claim, where a claim that is unsolved or wrongly judged costs twice the limit.
It needs Linux or macOS, and the `benchmarks` extra.
"""

import argparse
import hashlib
import json
import os
import pickle
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from comparison.scores import OURS, Scores, Trial, cactus, markdown

from proofs_checks.inputs.claims_file import read_claims
from proofs_checks.inputs.files import read_text, require_writable, write_whole
from proofs_checks.run import workers
from proofs_checks.run.judging import Options, run
from proofs_checks.run.serve import Lost
from proofs_checks.run.targets import resolve_all
from symbolic import Claim, ReadError

FORMAT = 1
HERE = Path(__file__).resolve().parent
SETS = {name: HERE.parent / f"tests/data/claims/{name}.toml" for name in ("literature", "olympiad")}
# Each peer's distribution, and the module and function that its workers call.
PEERS = {
    "z3": ("z3-solver", "comparison.smt", "ask_z3"),
    "cvc5": ("cvc5", "comparison.smt", "ask_cvc5"),
    "sympy": ("sympy", "comparison.algebra", "ask_sympy"),
    "triples": ("triples", "comparison.squares", "ask_triples"),
    "hypothesis": ("hypothesis", "comparison.floats", "ask_hypothesis"),
    "hypothesis-strict": ("hypothesis", "comparison.floats", "ask_strict_hypothesis"),
}
Answers = Iterator[tuple[str, tuple[Any, ...]]]
"""Each claim's id, with the fields of its `Trial` from the verdict on."""


def ask_lemmata(path: Path, claims: list[Claim], options: Options) -> Answers:
    wanted = {claim.id for claim in claims}
    done = run([entry for entry in resolve_all([str(path)]) if entry.id in wanted], options)
    if done.failures:
        print(f"lemmata met {len(done.failures)} internal error(s), scored as unknown", file=sys.stderr)
    for result in done.results:
        yield result.id, (result.verdict, result.seconds, result.reason, result.rests_on)


def ask_peer(peer: str, claims: list[Claim], options: Options) -> Answers:
    _, module, function = PEERS[peer]
    assert options.jobs
    assert options.timeout
    waiting = claims[::-1]
    with workers.Crew(module, options.jobs, options.megabytes) as crew:
        while waiting or crew.is_working:
            while waiting and crew.has_room:
                claim = waiting.pop()
                crew.submit(
                    claim.id, function, pickle.dumps((claim.statement, options.timeout)), options.timeout
                )
            name, found = crew.wait()
            if isinstance(found, Exception):
                sys.exit(f"{peer}: {found}")
            yield name, ("unknown", found.seconds, found.reason) if isinstance(found, Lost) else found


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "claims",
        nargs="?",
        type=lambda name: SETS.get(name) or Path(name),
        default="literature",
        help=f"a file of scalar claims, or one of {', '.join(SETS)} (default: %(default)s)",
    )
    add(
        "--tools",
        default="lemmata,z3,cvc5,sympy,hypothesis",
        help="with commas between (default: %(default)s); hypothesis-strict has no tolerance for rounding",
    )
    add("--jobs", type=int, default=2, help="claims at a time (default: %(default)s)")
    add("--timeout", type=float, default=5, help="seconds a claim (default: %(default)s)")
    add("--memory", type=int, default=workers.MEGABYTES, metavar="MB", help="for each worker")
    add("--every", type=int, default=1, metavar="N", help="only each Nth claim; avoid multiples of 3")
    add("--plot", type=Path, metavar="FILE", help="write a cactus plot: .svg, .png or .pdf")
    add("--json", type=Path, metavar="FILE", help="write every answer, held-out ones too, as each tool ends")
    add(
        "--unsolved",
        choices=("rest", "all"),
        help="list what lemmata missed; `rest` omits the held-out third",
    )
    add(
        "--reuse",
        type=Path,
        metavar="FILE",
        help="take the peers' answers from an earlier --json, and say so",
    )
    arguments = parser.parse_args()
    arguments.tools = list(dict.fromkeys(name.strip().lower() for name in arguments.tools.split(",")))
    for tool in arguments.tools:
        if tool not in (OURS, *PEERS):
            parser.error(f"there is no tool {tool!r}; they are {', '.join((OURS, *PEERS))}")
    if arguments.every < 1 or arguments.memory < 512 or arguments.timeout > 86400:
        parser.error("--every must be at least 1, --memory at least 512, and --timeout at most a day")
    if arguments.plot and arguments.plot.suffix.lower() not in (".svg", ".png", ".pdf"):
        parser.error("--plot takes a file that ends in .svg, .png or .pdf")
    if arguments.json and arguments.json.suffix.lower() != ".json":
        parser.error("--json takes a file that ends in .json")
    return arguments


def earlier_rows(path: Path, method: dict[str, Any], versions: dict[str, str]) -> list[Trial]:
    """The peers' answers in the JSON of a run that had the same claims, limits and versions."""
    source = read_text(path)
    try:
        document = json.loads(source)
        differing = [key for key in method if document[key] != method[key]]
        rows = [Trial(**row) for row in document["results"]]
        same = [
            tool for tool in PEERS if tool in versions and document["versions"].get(tool) == versions[tool]
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ReadError(f"{path} was not written by --json") from None
    if differing:
        raise ReadError(f"{path} is of a run that differs in: {', '.join(differing)}")
    return [row for row in rows if row.tool in same]


def compare(arguments: argparse.Namespace) -> None:
    options = Options(arguments.timeout, arguments.jobs, cache=False, megabytes=arguments.memory)
    versions = {tool: version(PEERS[tool][0] if tool in PEERS else OURS) for tool in arguments.tools}
    for path in filter(None, (arguments.plot, arguments.json)):
        require_writable(path)
    source = read_text(arguments.claims)
    tags = read_claims(source, str(arguments.claims))
    chosen = list(enumerate(tags))[:: arguments.every]
    claims = [claim for _, claim in chosen]
    method = {"format": FORMAT, "claims": hashlib.sha256(source.encode()).hexdigest()}
    method |= {key: getattr(arguments, key) for key in ("every", "timeout", "jobs", "memory")}
    rows = earlier_rows(arguments.reuse, method, versions) if arguments.reuse else []
    reused = list(dict.fromkeys(row.tool for row in rows))
    # Workers do not search a script's folder for modules.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(HERE)]))
    for tool in arguments.tools:
        if tool not in reused:
            start = time.perf_counter()
            ask = partial(ask_lemmata, arguments.claims) if tool == OURS else partial(ask_peer, tool)
            answers = dict(ask(claims, options))
            print(f"{tool} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
            for position, claim in chosen:
                family, expect = (*tags[claim], "untagged")[0], claim.expect or "proved"
                rows.append(Trial(tool, claim.id, family, position % 3 == 2, expect, *answers[claim.id]))
        rows.sort(key=lambda row: arguments.tools.index(row.tool))
        if arguments.json:
            document = {**method, "versions": versions, "reused": reused, "results": list(map(asdict, rows))}
            write_whole(arguments.json, json.dumps(document, indent=1) + "\n")
    scores = Scores(rows, arguments.timeout)
    tools = ", ".join(f"{tool} {number}" for tool, number in versions.items())
    print(f"{len(claims)} of the {len(tags)} claims in `{arguments.claims.name}`,", end=" ")
    print(f"{arguments.timeout:g} s each, {arguments.jobs} at a time; {tools}.")
    if reused:
        print(f"The answers of {', '.join(reused)} are from an earlier run with the same limits.")
    print()
    print(markdown(scores))
    if arguments.unsolved:
        missed = [row for row in scores.where(tool=OURS).rows if not scores.is_solved(row)]
        listed = [row for row in missed if arguments.unsolved == "all" or not row.held_out]
        print("", *(f"- `{row.id}`: {row.verdict} after {row.seconds:.1f} s" for row in listed), sep="\n")
    if arguments.plot:
        cactus(scores, arguments.plot)


if __name__ == "__main__":
    try:
        compare(read_arguments())
    except PackageNotFoundError as error:
        print(f"{error.name} is not installed: pip install '.[benchmarks]'", file=sys.stderr)
        sys.exit(2)
    except (ReadError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
