"""python -m nbgui, which is also how the Windows launchers start the program."""

from nbgui.cli import main

raise SystemExit(main())
