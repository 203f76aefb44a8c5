"""What a view says when the data gives no model."""

from nbgui.core.errors import UserError
from nbgui.gui.class_fix import remedies
from nbgui.gui.widgets.messages import EmptyState
from nbgui.gui.workspace import Workspace


def explain_obstacle(empty: EmptyState, error: UserError, workspace: Workspace) -> None:
    empty.say("There is no model to show", str(error), remedies(error, workspace, empty))
