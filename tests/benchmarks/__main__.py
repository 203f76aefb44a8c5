"""The benchmarks: `python -m tests.benchmarks [PART …]`. They print Markdown tables.

They need Linux, a JDK for Weka, and for the window a display and xdotool.
"""

import argparse
import subprocess
import sys

from tests.benchmarks import commands, inputs, peers

PARTS = {
    "peers": peers.cross_validation,
    "loading": peers.loading,
    "start": peers.start,
    "commands": commands.every_command,
    "window": lambda: [in_own_process("window", name) for name in ("diabetes", "million", "wide")],
    "samples": lambda: in_own_process("samples"),
    "scale": commands.scale,
    "walk": lambda: in_own_process("long_walk"),
}


def in_own_process(module, *arguments):
    """So that its start-up and its peak memory are its own."""
    for name in set(arguments) & inputs.SHAPES.keys():
        inputs.path(name)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{module}", *arguments], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default the first six"
    )
    parts = parser.parse_args().parts or list(PARTS)[:6]
    if unknown := set(parts) - PARTS.keys():
        parser.error(f"there is no part {', '.join(unknown)}")
    for part in parts:
        PARTS[part]()


main()
