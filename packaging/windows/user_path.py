"""user_path.py add|remove FOLDER changes the user's PATH. NSIS itself would cut a long one short."""

import sys
import winreg

verb, folder = sys.argv[1:]
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        old, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        old, kind = "", winreg.REG_EXPAND_SZ
    others = [entry for entry in old.split(";") if entry.lower() != folder.lower()] if old else []
    winreg.SetValueEx(key, "Path", 0, kind, ";".join(others + [folder] * (verb == "add")))
