"""A prediction as a walk from the prior, through each attribute's evidence, to the answer."""

import math
from dataclasses import dataclass, replace
from itertools import accumulate

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QPolygonF

from nbgui.core.formatting import quoted
from nbgui.core.glossary import meaning
from nbgui.core.insight.explain import NO_EVIDENCE, Cause, Explanation, chance_between
from nbgui.core.insight.message import OtherWords, Word
from nbgui.core.insight.remarks import weight_text
from nbgui.core.reports.explanation import chance, fact, facts, from_log, push_words, times
from nbgui.core.reports.message import word_title
from nbgui.core.round_numbers import round_at_least
from nbgui.gui.look import theme
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.text import CENTRE, RIGHT, draw_text, line_height, text_width

_MOST_LINES = 16
# The axis reaches at least these odds on each side.
_LEAST_REACH = math.log(2.2)


@dataclass(frozen=True)
class EvidenceBar:
    name: str
    value: str
    push: float
    tip: str
    attribute: int | None = None
    reached: float = 0.0  # The log odds after this line.


@dataclass(frozen=True)
class _Layout:
    lines: list[EvidenceBar]
    ends: list[float]  # Where each line's bar ends, which is finite even if its odds are not.
    track: QRectF
    low: float
    high: float

    @property
    def side(self) -> int:
        """1 if the favoured class wins, and -1 if its rival does. The chances shown are the winner's."""
        return -1 if self.lines[-1].push < -NO_EVIDENCE else 1

    def x(self, log_odds: float) -> float:
        return self.track.left() + (log_odds - self.low) / (self.high - self.low) * self.track.width()

    def band(self, at: int) -> QRectF:
        height = self.track.height() / len(self.lines)
        return QRectF(self.track.left(), self.track.top() + at * height, self.track.width(), height)


class Waterfall(Picture):
    """The favoured class lies to the right, and its rival to the left. It shows as many lines as fit."""

    attribute_clicked = Signal(int)
    least_span = -_LEAST_REACH, _LEAST_REACH  # in log odds; pictures that share it can be compared

    def __init__(self) -> None:
        super().__init__("Evidence", least_size=(320, 170))
        self.explanation: Explanation | None = None
        self.favoured, self.rival = 0, 1
        self.setMouseTracking(True)

    def show_evidence(self, explanation: Explanation, favoured: int, rival: int) -> None:
        self.explanation, self.favoured, self.rival = explanation, favoured, rival
        self.setAccessibleDescription(" ".join(line.tip for line in self.lines() if line.value))
        self.update()

    def lines(self) -> list[EvidenceBar]:
        """The prior, the evidence, and last the answer."""
        if self.explanation is None:
            return []
        fitting = int((self.height() - self._head - self._foot) / (line_height() + scaled(9)))
        contrast = self.explanation.contrast(self.favoured, self.rival, max(2, min(fitting, _MOST_LINES) - 2))
        prior = meaning("prior-adjusted" if self.explanation.model.has_offsets else "prior")
        lines = [EvidenceBar("Before any evidence", "", contrast.prior, prior)]
        lines += [self._term_line(self.explanation, columns, push) for columns, push in contrast.pushes]
        if contrast.rest_count:
            name = f"The rest ({contrast.rest_count:,} more)"
            lines.append(EvidenceBar(name, "", contrast.rest, meaning("the-rest")))
        reached = accumulate(line.push for line in lines)
        answer = EvidenceBar("", "All together", contrast.total, meaning("evidence"), reached=contrast.total)
        return [*(replace(line, reached=sum_) for line, sum_ in zip(lines, reached, strict=True)), answer]

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        if self.explanation is None:
            return
        layout = self._layout()
        self._draw_sides(painter, layout)
        self._draw_axis(painter, layout)
        for at in range(len(layout.lines)):
            self._draw_words(painter, layout, at)
            self._draw_bar(painter, layout, at)

    def tip_at(self, point: QPointF) -> str:
        return "" if (at := self._line_at(point)) is None else self.lines()[at].tip

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self._line_at(event.position())
        self.hover(at if at is not None and self.lines()[at].attribute is not None else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._line_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        if at is not None and (index := self.lines()[at].attribute) is not None:
            self.attribute_clicked.emit(index)

    @property
    def _head(self) -> float:
        return line_height() + scaled(12)

    @property
    def _foot(self) -> float:
        return 2 * line_height("small") + scaled(8)

    def _label(self, of_class: int) -> str:
        assert self.explanation is not None
        return self.explanation.model.training.class_labels[of_class]

    def _words_line(self, explanation: Explanation, part: Word | OtherWords, push: float) -> EvidenceBar:
        name, title = fact(explanation, part.index)[0], word_title(part)
        tip = f"{title} in {name}: {push_words(push, self._label(self.favoured), self._label(self.rival))}."
        return EvidenceBar(name if len(explanation.case) > 1 else "", title, push, tip, part.index)

    def _term_line(self, explanation: Explanation, columns: Cause, push: float) -> EvidenceBar:
        if not isinstance(columns, tuple):
            return self._words_line(explanation, columns, push)
        names, values = zip(*(fact(explanation, index) for index in columns), strict=True)
        more, less = (self.favoured, self.rival) if push > 0 else (self.rival, self.favoured)
        how = "as usual" if abs(push) < NO_EVIDENCE else f"{from_log(abs(push), 3)} times as usual"
        said = facts(explanation, columns, " = ", 200)
        tip = f"{said} is {how} in “{self._label(more)}” as in “{self._label(less)}”."
        if (weight := explanation.model.terms[columns].weight) != 1 or columns[1:]:
            odds = f"the odds of “{self._label(more)}” against “{self._label(less)}”"
            tip = (
                f"{said}{' together' * len(columns[1:])}: {odds} are {from_log(abs(push), 3)} times as high."
            )
            tip += f" That includes its weight of {weight_text(weight)}."
        return EvidenceBar(" × ".join(names), ", ".join(values), push, tip, columns[0])

    def _line_at(self, point: QPointF) -> int | None:
        if self.explanation is None:
            return None
        layout = self._layout()
        at = math.floor((point.y() - layout.track.top()) / layout.band(0).height())
        return at if 0 <= at < len(layout.lines) else None

    def _layout(self) -> _Layout:
        lines = self.lines()
        pushes = [line.push for line in lines[:-1]]
        if math.isinf(pushes[0]):
            pushes[0] = math.copysign(5 + 2 * sum(map(abs, pushes[1:])), pushes[0])
        ends = [*accumulate(pushes), sum(pushes)]
        low, high = min(self.least_span[0], *ends), max(self.least_span[1], *ends)
        # Each side keeps room for its class's name.
        low, high = min(low, -0.16 * high), max(high, -0.16 * low)
        margin = 0.05 * (high - low)
        widest = max(text_width(line.name) + text_width(line.value, "strong") for line in lines)
        # In coarse steps, so that the picture stands still while a slider changes a value's digits.
        left = min(math.ceil(widest / scaled(48) + 0.6) * scaled(48), 0.38 * self.width())
        width = self.width() - left - text_width("> 99.9%", "strong") - scaled(24)
        height = min(self.height() - self._head - self._foot, len(lines) * scaled(96))
        track = QRectF(round(left), round(self._head), round(max(width, 10)), round(max(height, 10)))
        return _Layout(lines, ends, track, low - margin, high + margin)

    def _draw_sides(self, painter: QPainter, layout: _Layout) -> None:
        track, middle, pad = layout.track, round(layout.x(0)), scaled(10)
        for of_class, start, end in (
            (self.rival, track.left(), middle),
            (self.favoured, middle, track.right()),
        ):
            painter.fillRect(
                QRectF(start, track.top(), end - start, track.height()), theme.blend(of_class, 0.06)
            )
            painter.fillRect(QRectF(start, track.top() - 2, end - start, 2), theme.colour(of_class))
        height, arrow = self._head - scaled(4), text_width("→  ")
        rival = QRectF(0, 0, middle - pad, height)
        rival.setLeft(max(0, rival.right() - text_width(self._label(self.rival), "strong") - arrow))
        favoured = QRectF(middle + pad, 0, text_width(self._label(self.favoured), "strong") + arrow, height)
        last = QRectF(0, 0, self.width() - scaled(8), height)
        last.setLeft(last.right() - text_width("Chance", "small"))
        favoured.setRight(min(favoured.right(), last.left() - pad))
        draw_text(painter, rival, "←", self.rival, "strong")
        draw_text(painter, rival.adjusted(arrow, 0, 0, 0), self._label(self.rival), "text", "strong", RIGHT)
        draw_text(painter, favoured.adjusted(0, 0, -arrow, 0), self._label(self.favoured), "text", "strong")
        draw_text(painter, favoured, "→", self.favoured, "strong", RIGHT)
        draw_text(painter, last, "Chance", "muted", "small", RIGHT)

    def _draw_axis(self, painter: QPainter, layout: _Layout) -> None:
        assert self.explanation is not None
        track, line = layout.track, line_height("small")
        spacing = (layout.high - layout.low) * scaled(84) / track.width()
        ticks = [] if math.isinf(layout.lines[0].push) else _ticks(max(-layout.low, layout.high), spacing)
        places = [(0.0, "even"), *((side * at, text) for at, text in ticks for side in (-1, 1))]
        for at, text in places:
            if layout.low <= at <= layout.high:
                x = round(layout.x(at)) + 0.5
                painter.setPen(QPen(theme.colour("text", 0.06) if at else theme.colour("faint"), 1))
                painter.drawLine(QLineF(x, track.top(), x, track.bottom()))
                box = QRectF(x - scaled(50), track.bottom() + scaled(4), scaled(100), line)
                draw_text(painter, box, text, "muted", "small", CENTRE)
        only = ", if these two were the only classes" if len(self.explanation.scores) > 2 else ""
        winner = self._label(self.favoured if layout.side > 0 else self.rival)
        title = f"Odds so far, and the chance of {quoted(winner)}{only}"
        width = min(text_width(title, "small"), self.width())
        left = max(0, min(track.center().x() - width / 2, self.width() - width))
        box = QRectF(left, track.bottom() + line + scaled(8), width, line)
        draw_text(painter, box, title, "muted", "small", CENTRE)

    def _draw_words(self, painter: QPainter, layout: _Layout, at: int) -> None:
        line, band, last = layout.lines[at], layout.band(at), at == len(layout.lines) - 1
        whole = QRectF(0, band.top(), self.width(), band.height())
        if at == self.hovered and not self.exporting:
            painter.fillRect(whole, theme.colour("text", 0.04))
        if last:
            painter.fillRect(QRectF(0, round(band.top()), self.width(), 1), theme.colour("outline"))
        room = QRectF(0, band.top(), band.left() - scaled(12), band.height())
        value = min(
            text_width(line.value, "strong"), max(room.width() - text_width(line.name) - 8, room.width() / 2)
        )
        if line.value:
            draw_text(
                painter, room.adjusted(room.width() - value, 0, 0, 0), line.value, "text", "strong", RIGHT
            )
            room.setWidth(room.width() - value - scaled(7))
        draw_text(painter, room, line.name, "muted", align=RIGHT)
        look = ("text", "strong") if last else ("muted", "body")
        so_far = chance(chance_between(layout.side * line.reached))
        draw_text(painter, whole.adjusted(0, 0, -scaled(8), 0), so_far, *look, RIGHT)

    def _draw_bar(self, painter: QPainter, layout: _Layout, at: int) -> None:
        line, band, last = layout.lines[at], layout.band(at), at == len(layout.lines) - 1
        start, end = layout.x(0 if at == 0 or last else layout.ends[at - 1]), layout.x(layout.ends[at])
        half, y = min(0.33 * band.height(), scaled(18)), band.center().y()
        bar = QRectF(QPointF(min(start, end), y - half), QPointF(max(start, end), y + half))
        if not last:
            painter.setPen(QPen(theme.colour("faint"), scaled(1)))
            painter.drawLine(QLineF(end, y, end, y + band.height() - half))
        of_class = self.favoured if line.push > 0 else self.rival
        is_evidence = line.attribute is not None or last
        fill = theme.colour(of_class) if is_evidence else theme.blend(of_class, 0.55)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill if abs(line.push) >= NO_EVIDENCE else theme.colour("faint"))
        if last or bar.width() < 3:
            painter.drawRoundedRect(bar if bar.width() >= 3 else bar.adjusted(-1, 0, 1, 0), 2, 2)
        else:
            neck = end - math.copysign(min(0.7 * half, bar.width()), end - start)
            corners = ((start, -half), (neck, -half), (end, 0), (neck, half), (start, half))
            painter.drawPolygon(QPolygonF([QPointF(x, y + down) for x, down in corners]))
        text = _caption(line.push, odds=last or at == 0)
        width = text_width(text, "strong") + scaled(12)
        if bar.width() > width + half:
            painter.setFont(theme.font("strong"))
            painter.setPen(theme.ink_on(fill))
            painter.drawText(bar, CENTRE, text)
            return
        rightwards = bar.right() + width < band.right() and (end >= start or bar.left() - width < band.left())
        box = QRectF(bar.right() if rightwards else bar.left() - width, bar.top(), width, bar.height())
        draw_text(painter, box, text, "text", "strong" if last else "body", CENTRE)


def _caption(push: float, odds: bool) -> str:
    if math.isinf(push):
        return "certain"
    if abs(push) < NO_EVIDENCE:
        return "even" if odds else "× 1"
    return times(push).removeprefix("× ") + " : 1" if odds else times(push)


def _ticks(reach: float, spacing: float) -> list[tuple[float, str]]:
    """Round odds up to the log odds `reach`, at least `spacing` apart."""
    if spacing <= math.log(2):
        logs = [math.log(factor * 10**power) for power in range(6) for factor in (2, 5, 10)]
    elif spacing <= math.log(3):
        logs = [math.log(factor * 10**power) for power in range(9) for factor in (3, 10)]
    else:
        step = round_at_least(max(spacing / math.log(10), 1)) * math.log(10)
        logs = [step * count for count in range(1, int(reach / step) + 1)] if reach < 1e9 else []
    return [(log, f"{from_log(log + 1e-9, 2)} : 1") for log in logs if log <= reach]
