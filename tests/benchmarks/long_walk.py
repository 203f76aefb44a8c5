"""Random actions in one window, to see that nothing raises and that memory stays flat.

python -m tests.benchmarks.long_walk [SEED [ACTIONS]]
"""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.benchmarks.inputs import heading, line
from tests.benchmarks.watching import fresh_window, memory
from tests.walk import Walk

window, faults = fresh_window(), []
sys.excepthook = lambda kind, error, trace: faults.append(error)
window.workspace.jobs.crashed.connect(faults.append)
walk = Walk(window, Path(window.scratch.name), int(sys.argv[1]) if sys.argv[1:] else 0, setattr)
heading("A random walk", "Actions", "Memory", "Widgets")
try:
    for done in range(1, 1 + (int(sys.argv[2]) if sys.argv[2:] else 10_000)):
        walk.step()
        if faults:
            raise faults[0]
        if done % 1000 == 0:
            line(f"{done:,}", f"{memory('VmRSS'):.0f} MB", f"{len(QApplication.allWidgets()):,}")
except BaseException:
    sys.excepthook = sys.__excepthook__
    print("The last actions:", *walk.log[-15:], sep="\n  ")
    raise
finally:
    window.workspace.close()
