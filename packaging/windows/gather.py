"""gather.py PYTHON PACKAGES STAGE lays out what the installer holds, with its licences.

PYTHON is a conda-forge Python for Windows, and PACKAGES a folder with nbgui and its libraries.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

UNUSED_STANDARD = ("site-packages", "test", "idlelib", "tkinter", "turtle*", "ensurepip", "lib2to3", "venv")
UNUSED_STANDARD += ("distutils", "pydoc_data", "sqlite3", "msilib", "__pycache__")
# nbgui has no use for the network, so no encryption is shipped.
UNUSED_EXTENSIONS = re.compile(r"test|^xx|^_(ssl|hashlib|sqlite3|tkinter|msi)$")
UNUSED_IN_PACKAGES = ("tests", "examples", "*.pyi", "*.lib", "*.a", "*.h", "*.pxd", "*.pyx")
# pyqtgraph imports the last three.
QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")
QT_PLUGINS = ("platforms/qwindows", "platforms/qoffscreen", "imageformats/qsvg", "iconengines/qsvgicon")
# Windows has its own copy of these.
OF_WINDOWS = re.compile(r"api-ms-|ucrtbase")
NOT_PLAIN_TEXT = (".rtf", ".docx", ".pdf", ".py")
QT_NOTICE = """Qt and Qt for Python (PySide6, shiboken6) are used under the GNU Lesser General Public
License, version 3, which follows together with the licence that it refers to. Their libraries are unchanged,
and you may replace them in program\\Lib\\site-packages.
Their source code: https://download.qt.io/official_releases/
The notices of the code that Qt includes: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""


def gather(python: Path, packages: Path, stage: Path) -> None:
    program = stage / "program"
    site = program / "Lib/site-packages"
    shutil.copytree(python / "Lib", program / "Lib", ignore=shutil.ignore_patterns(*UNUSED_STANDARD))
    shutil.copytree(packages, site, ignore=shutil.ignore_patterns("PySide6", "bin", *UNUSED_IN_PACKAGES))

    qt = packages / "PySide6"
    modules = [qt / f"Qt{name}.pyd" for name in QT_MODULES]
    plugins = [qt / f"plugins/{name}.dll" for name in QT_PLUGINS]
    scripts = [*qt.glob("*.py"), *qt.glob("support/*.py")]
    copy([*scripts, *modules, *plugins, *needed_by([*modules, *plugins], qt)], packages, site)

    extensions = [each for each in python.glob("DLLs/*.pyd") if not UNUSED_EXTENSIONS.search(each.stem)]
    starters = [python / name for name in ("python.exe", "pythonw.exe", "python3.dll")]
    copy([*extensions, *starters], python, program)
    libraries = needed_by([*program.rglob("*.pyd"), *starters], python / "Library/bin", python)
    for library in libraries:
        shutil.copy(library, program)
    # With this file, Python heeds no other Python's settings, and runs nothing from the current folder.
    (own,) = program.glob("python3?*.dll")
    own.with_suffix("._pth").write_text("Lib\nDLLs\nLib\\site-packages\n")

    notices = [*conda_notices(python, [*libraries, *starters]), *wheel_notices(site)]
    parts = (f"{'=' * 100}\n{title}\n{'=' * 100}\n\n{text.strip()}\n" for title, text in notices)
    opening = "nbgui comes with the following software, under these licences.\n"
    (stage / "Licences.txt").write_text("\n".join([opening, *parts]), "utf-8-sig", newline="\r\n")


def copy(files: Iterable[Path], source: Path, target: Path) -> None:
    for file in files:
        (place := target / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, place)


def needed_by(binaries: list[Path], *folders: Path) -> set[Path]:
    """The libraries in these folders that the binaries load, directly or through each other."""
    offered = {each.name.lower(): each for folder in folders for each in folder.glob("*.dll")}
    found: set[Path] = set()
    while binaries:
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", *binaries], text=True)
        names = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
        binaries = [*{offered[name] for name in names & offered.keys() if not OF_WINDOWS.match(name)} - found]
        found.update(binaries)
    return found


def conda_notices(python: Path, shipped: list[Path]) -> Iterator[tuple[str, str]]:
    names = {file.relative_to(python).as_posix() for file in shipped}
    for record in sorted(python.glob("conda-meta/*.json")):
        package = json.loads(record.read_text("utf-8"))
        if not names.isdisjoint(package["files"]):
            texts = sorted(Path(package["extracted_package_dir"], "info/licenses").rglob("*"))
            yield f"{package['name']} {package['version']} ({package['license']})", joined(texts)


def wheel_notices(site: Path) -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(path=[str(site)]), key=lambda each: each.name.lower()):
        about, title = package.metadata, f"{package.name} {package.version}"
        texts = [
            site / file for file in package.files or () if re.search("(?i)licen[cs]e|copying", file.name)
        ]
        if package.name.lower().startswith("pyside6"):
            common = Path("/usr/share/common-licenses")
            yield title, f"{QT_NOTICE}\n\n{joined([common / 'LGPL-3', common / 'GPL-3'])}"
        elif package.name not in ("nbgui", "shiboken6"):
            # A package without a licence file has it at the top of its one module.
            yield title, joined(texts) or heading_of(site, package.files or ()) or about["License"]


def heading_of(site: Path, files: Iterable[Path]) -> str:
    sources = ((site / file).read_text("utf-8") for file in files if file.suffix == ".py")
    return next((found[0] for text in sources if (found := re.match(r"(#.*\n|\n){10,}", text))), "")


def joined(files: Iterable[Path]) -> str:
    plain = (file for file in files if file.is_file() and file.suffix.lower() not in NOT_PLAIN_TEXT)
    return "\n\n".join(file.read_text("utf-8", errors="replace") for file in plain)


if __name__ == "__main__":
    gather(*map(Path, sys.argv[1:]))
