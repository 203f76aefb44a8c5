"""The benchmarks: `python -m tests.benchmarks [PART …]`. They print Markdown tables.

They need Linux, a JDK for Weka, and for the window a display and xdotool.
"""

import argparse
import compileall
import subprocess
import sys
import sysconfig
from pathlib import Path

import nbgui
from tests.benchmarks import commands, inputs, peers

WINDOWS = [(name, "auto") for name in ("diabetes", "million", "wide", "classes", "messages")]
PARTS = {
    "peers": peers.cross_validation,
    "auto": peers.auto,
    "loading": peers.loading,
    "start": peers.start,
    "commands": commands.every_command,
    "window": lambda: [in_own_process("window", *each) for each in WINDOWS],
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
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default the first seven"
    )
    parts = parser.parse_args().parts or list(PARTS)[:7]
    if unknown := set(parts) - PARTS.keys():
        parser.error(f"there is no part {', '.join(unknown)}")
    # As pip does on installing. Otherwise every start would be timed with the compiling of its imports.
    for folder in (Path(nbgui.__file__).parent, sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2)
    for part in parts:
        PARTS[part]()


main()
