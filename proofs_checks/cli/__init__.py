"""The `lemmata` command. Each subcommand is the function `command` of the module of its name."""

import gc
import sys

_INTERRUPTED = 130


def main() -> None:
    gc.set_threshold(100_000, 20, 50)  # as in a worker
    try:
        if sys.argv[1:2] in (["check"], ["verify"], ["show"]):
            from proofs_checks.run.workers import warm_up

            warm_up()
        elif sys.argv[1:2] in (["optimize"], ["solve"], ["unroll"]):
            from proofs_checks.run.workers import DERIVING, warm_up

            warm_up(DERIVING)
        from proofs_checks.cli.app import run

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
