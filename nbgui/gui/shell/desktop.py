"""Putting the program in the desktop's menu, where no installer has done that."""

import plistlib
import re
import shlex
import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QStandardPaths

from nbgui.core.bundled import resource
from nbgui.core.errors import UserError
from nbgui.core.io.atomic import replacing
from nbgui.gui.look.icons import application_icon

# -P keeps Python from running whatever lies in the current folder.
_COMMAND = (sys.executable, "-P", "-m", "nbgui")
_FILE_TYPES = {"application/x-nbgui": ("nbgui project", "nbgui"), "text/x-arff": ("ARFF data", "arff")}
_TABLE_TYPES = ("text/csv", "text/tab-separated-values")


def add_to_desktop() -> str:
    """Returns a sentence on where to find it."""
    try:
        return _add_to_applications() if sys.platform == "darwin" else _add_to_menu()
    except OSError as error:
        raise UserError(f"Cannot add nbgui to the desktop: {error.strerror or error}.") from error


def _add_to_menu() -> str:
    share = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
    icon = share / "icons/hicolor/scalable/apps/nbgui.svg"
    entry = {
        "Type": "Application",
        "Name": "nbgui",
        "Comment": "Explore a table with Naive Bayes",
        "Exec": " ".join([*map(_exec_word, _COMMAND), "%f"]),
        "Icon": str(icon),
        "Categories": "Education;Science;",
        "MimeType": "".join(f"{kind};" for kind in (*_FILE_TYPES, *_TABLE_TYPES)),
    }
    types = "".join(
        f'<mime-type type="{kind}"><comment>{title}</comment><glob pattern="*.{extension}"/></mime-type>'
        for kind, (title, extension) in _FILE_TYPES.items()
    )
    lines = ["[Desktop Entry]", *(f"{key}={value}" for key, value in entry.items()), ""]
    _write(icon, resource("icons/nbgui.svg").read_bytes())
    _write(share / "applications/nbgui.desktop", "\n".join(lines).encode())
    known = f'<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">{types}</mime-info>'
    _write(share / "mime/packages/nbgui.xml", known.encode())
    for program, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        QProcess.startDetached(program, [str(share / folder)])
    return "nbgui is now in the desktop’s menu, and opens .nbgui and .arff files."


def _exec_word(word: str) -> str:
    """The specification escapes twice: once for the quotes, and once for any value."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("%", "%%") + '"'


def _add_to_applications() -> str:
    contents = Path.home() / "Applications/nbgui.app/Contents"
    opens = {
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": "Alternate",
        "LSItemContentTypes": ["public.data"],
    }
    about = {
        "CFBundleName": "nbgui",
        "CFBundleIdentifier": "local.nbgui",
        "CFBundleExecutable": "nbgui",
        "CFBundleIconFile": "nbgui.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleDocumentTypes": [opens],
    }
    _write(contents / "Info.plist", plistlib.dumps(about))
    _write(starter := contents / "MacOS/nbgui", f'#!/bin/sh\nexec {shlex.join(_COMMAND)} "$@"\n'.encode())
    starter.chmod(0o755)
    (contents / "Resources").mkdir(exist_ok=True)
    application_icon().pixmap(512, 512).save(str(contents / "Resources/nbgui.icns"))
    return "nbgui is now in the Applications folder of your home folder. Drop a file on it to open that."


def _write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(contents)
