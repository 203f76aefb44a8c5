"""What a view says when the data gives no model."""

from nbgui.core.bayes.task import NeedsCategories
from nbgui.core.errors import UserError
from nbgui.gui.class_fix import offer_categories
from nbgui.gui.widgets.messages import EmptyState
from nbgui.gui.workspace import Workspace


def explain_obstacle(empty: EmptyState, error: UserError, workspace: Workspace) -> None:
    fix = "Turn it into categories…", lambda: offer_categories(workspace, empty)
    empty.say("There is no model to show", str(error), [fix] if isinstance(error, NeedsCategories) else [])
