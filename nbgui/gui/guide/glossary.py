"""Every term that the program explains on hover, to search through."""

from html import escape

from PySide6.QtWidgets import QTextBrowser, QWidget

from nbgui.core.formatting import counted
from nbgui.core.glossary import Definition, terms
from nbgui.gui.look import theme
from nbgui.gui.widgets.controls import named, search_field
from nbgui.gui.widgets.layout import Card, column, row
from nbgui.gui.widgets.text import label

_NOTHING = "<p>No term has that in its name or its meaning. Try fewer words, or just the start of one.</p>"


class GlossaryPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.search = search_field("Find a term", self._list)
        self.entries = named(QTextBrowser(), "Terms")
        self._count = label(role="muted")
        self.setLayout(column(row((self.search, 1), (self._count, 1), gap=12), (Card("", self.entries), 1)))
        self.setFocusProxy(self.search)
        theme.events.changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        found = matching(self.search.text())
        self._count.setText(counted(len(found), "term"))
        cell = f"style='padding: 8px 12px 8px 0; border-bottom: 1px solid {theme.colour('border').name()}'"
        lines = "".join(
            f"<tr><td width='24%' {cell}><b>{escape(term.name)}</b></td>"
            f"<td width='76%' {cell}>{escape(term.meaning)}</td></tr>"
            for term in found
        )
        table = f"<table width='100%' style='border-collapse: collapse'>{lines}</table>"
        self.entries.setHtml(table if found else _NOTHING)


def matching(query: str) -> list[Definition]:
    """The terms that hold every word, by name: first those that begin so, then those named so."""
    words = _plain(query).split()

    def holds(text: str) -> bool:
        return all(word in _plain(text) for word in words)

    def rank(term: Definition) -> tuple[bool, bool, str]:
        name = _plain(term.name)
        return not name.startswith(" ".join(words)), not holds(name), name

    return sorted((term for term in terms().values() if holds(f"{term.name} {term.meaning}")), key=rank)


def _plain(text: str) -> str:
    """Bayes rule, Bayes' rule and Bayes’ rule are the same."""
    return text.casefold().replace("’", "").replace("'", "")
