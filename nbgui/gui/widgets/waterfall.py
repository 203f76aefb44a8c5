"""A prediction as a walk from the prior, through each attribute's evidence, to the answer."""

import math
from dataclasses import dataclass, replace
from itertools import accumulate

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QPolygonF

from nbgui.core.bayes.term import Columns
from nbgui.core.formatting import listed, quoted
from nbgui.core.glossary import meaning
from nbgui.core.insight.explain import NO_EVIDENCE, Cause, Explanation
from nbgui.core.insight.message import OtherWords, Word
from nbgui.core.insight.remarks import weight_text
from nbgui.core.reports.explanation import class_names, exact_chance, fact, facts, from_log, push_words, times
from nbgui.core.reports.message import word_title
from nbgui.core.round_numbers import round_at_least
from nbgui.gui.look import theme
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.picture import CORNER, Picture
from nbgui.gui.widgets.text import CENTRE, RIGHT, draw_text, line_height, text_width

_MOST_LINES = 16
_LARGEST_LOG = 709  # of a float
# The axis reaches at least these odds on each side.
_LEAST_REACH = math.log(2.2)


@dataclass(frozen=True)
class EvidenceBar:
    name: str
    value: str
    push: float  # infinite where it rules a class out
    tip: str
    attribute: int | None = None
    # The subject's chance among all classes after this line, and as it reads.
    chance: float = 0.0
    reading: str = ""


@dataclass(frozen=True)
class _Layout:
    lines: list[EvidenceBar]
    ends: list[float]  # Where each line's bar ends, which is finite even if its odds are not.
    track: QRectF
    low: float
    high: float
    measured: float  # Beyond these log odds, places stand for certainty and get no ticks.

    def x(self, log_odds: float) -> float:
        return self.track.left() + (log_odds - self.low) / (self.high - self.low) * self.track.width()

    def band(self, at: int) -> QRectF:
        height = self.track.height() / len(self.lines)
        return QRectF(self.track.left(), self.track.top() + at * height, self.track.width(), height)


class Waterfall(Picture):
    """The favoured class lies to the right, and its rival to the left. It shows as many lines as fit.

    All figures are about one of the two, the subject: the answer, or else the likelier.
    """

    attribute_clicked = Signal(int)
    least_span = -_LEAST_REACH, _LEAST_REACH  # in log odds; pictures that share it can be compared
    source = ""  # Which case it is, for a saved picture.

    def __init__(self) -> None:
        super().__init__("Evidence", least_size=(320, 170))
        self.explanation: Explanation | None = None
        self.favoured, self.rival, self.subject = 0, 1, 0
        self._names: tuple[str, ...] = ()
        self._lines: dict[int | None, list[EvidenceBar]] = {}  # by how many there is room for
        self.setMouseTracking(True)

    def show_evidence(self, explanation: Explanation, favoured: int, rival: int) -> None:
        self.explanation, self.favoured, self.rival = explanation, favoured, rival
        self.subject = next(int(index) for index in explanation.ranked if index in (favoured, rival))
        self._names, self._lines = class_names(explanation), {}
        other = self._names[favoured + rival - self.subject]
        self.setAccessibleName(f"Evidence for {self._names[self.subject]} against {other}")
        self.setAccessibleDescription(" ".join(line.tip for line in self.lines() if line.value))
        self.update()

    def lines(self) -> list[EvidenceBar]:
        """The prior, the evidence, any vetoes, and last the answer."""
        fitting = int((self.height() - self._head - self._foot) / self._pitch)
        return self._up_to(max(4, min(fitting, _MOST_LINES)))

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        if self.explanation is None:
            return
        layout = self._layout()
        self._draw_sides(painter, layout)
        self._draw_axis(painter, layout)
        self._draw_key(painter, layout)
        for at in range(len(layout.lines)):
            self._draw_words(painter, layout, at)
            self._draw_bar(painter, layout, at)

    def numbers(self) -> list[Column]:
        if not (lines := self._up_to(None)):
            return []
        name, pushes = self._names[self.subject], [self._side * line.push for line in lines]
        return [
            Column("Attribute", [line.name for line in lines]),
            Column("Value", [line.value for line in lines]),
            Column(f"Log odds of {name}", pushes),
            Column("Factor", [math.inf if push > _LARGEST_LOG else math.exp(push) for push in pushes]),
            Column(f"Chance of {name} so far", [line.chance for line in lines]),
        ]

    def note(self) -> str:
        return self.source

    def paper_height(self, width: int) -> int:
        return math.ceil(
            self._head + 4 * line_height("small") + self._pitch * (len(self._up_to(_MOST_LINES)) + 1)
        )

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
        return 3 * line_height("small") + scaled(8)

    @property
    def _pitch(self) -> float:
        return line_height() + scaled(7)

    @property
    def _side(self) -> int:
        return 1 if self.subject == self.favoured else -1

    @property
    def _turning_point(self) -> float | None:
        return self.explanation.turning_point(self.favoured) if self.explanation else None

    def _up_to(self, most: int | None) -> list[EvidenceBar]:
        if (explanation := self.explanation) is None or most in self._lines:
            return self._lines.get(most, [])
        contrast = explanation.contrast(self.favoured, self.rival, None if most is None else most - 2)
        prior = meaning("prior-adjusted" if explanation.model.has_offsets else "prior")
        lines = [EvidenceBar("Before any evidence", "", contrast.prior, prior)]
        lines += [self._term_line(explanation, columns, push) for columns, push in contrast.pushes]
        if contrast.rest_count:
            name = f"The rest ({contrast.rest_count:,} more)"
            lines.append(EvidenceBar(name, "", contrast.rest, meaning("the-rest")))
        lines += [self._veto_line(explanation, *veto) for veto in contrast.vetoes.items()]
        lines.append(EvidenceBar("", "All together", contrast.total, meaning("evidence")))
        states = [*zip(contrast.chances.T, contrast.ruled_out.T, strict=True)]
        states.append((explanation.probabilities, explanation.ruled_out))
        self._lines[most] = [
            replace(line, chance=float(state[0][self.subject]), reading=exact_chance(*state, self.subject))
            for line, state in zip(lines, states, strict=True)
        ]
        return self._lines[most]

    def _veto_line(self, explanation: Explanation, of_class: int, terms: list[Columns]) -> EvidenceBar:
        name, value = fact(explanation, terms[0][0])
        said = listed([facts(explanation, columns, " = ", 60) for columns in terms])
        tip = f"No row of {quoted(self._names[of_class])} has {said}. {meaning('veto')}"
        value += f" and {len(terms) - 1:,} more" * bool(terms[1:])
        return EvidenceBar(name, value, math.inf if of_class == self.rival else -math.inf, tip, terms[0][0])

    def _words_line(self, explanation: Explanation, part: Word | OtherWords, push: float) -> EvidenceBar:
        name, title = fact(explanation, part.index)[0], word_title(part)
        tip = f"{title} in {name}: {push_words(push, self._names[self.favoured], self._names[self.rival])}."
        return EvidenceBar(name if len(explanation.case) > 1 else "", title, push, tip, part.index)

    def _term_line(self, explanation: Explanation, columns: Cause, push: float) -> EvidenceBar:
        if not isinstance(columns, tuple):
            return self._words_line(explanation, columns, push)
        names, values = zip(*(fact(explanation, index) for index in columns), strict=True)
        more, less = (self.favoured, self.rival) if push > 0 else (self.rival, self.favoured)
        how = "as usual" if abs(push) < NO_EVIDENCE else f"{from_log(abs(push), 3)} times as usual"
        said = facts(explanation, columns, " = ", 200)
        tip = f"{said} is {how} in “{self._names[more]}” as in “{self._names[less]}”."
        if (weight := explanation.model.terms[columns].weight) != 1 or columns[1:]:
            odds = f"the odds of “{self._names[more]}” against “{self._names[less]}”"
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
        measured = math.inf
        if math.isinf(pushes[0]):
            measured, others = 0, filter(math.isfinite, pushes[1:])
            pushes[0] = math.copysign(5 + 2 * sum(map(abs, others)), pushes[0])
        ends = list(accumulate(filter(math.isfinite, pushes)))
        if vetoes := pushes[len(ends) :]:
            reach = max(_LEAST_REACH, *map(abs, ends))
            measured = min(measured, reach)
            ends += [math.copysign(1.8 * reach, veto) for veto in vetoes]
        ends.append(0 if math.isnan(lines[-1].push) else ends[-1])
        marked = [*ends, self._turning_point or 0]
        low, high = min(self.least_span[0], *marked), max(self.least_span[1], *marked)
        widest = max(text_width(line.name) + text_width(line.value, "strong") for line in lines)
        # In coarse steps, so that the picture stands still while a slider changes a value's digits.
        left = min(math.ceil(widest / scaled(48) + 0.6) * scaled(48), 0.38 * self.width())
        width = self.width() - left - text_width("> 99.9%", "strong") - scaled(24)
        height = min(self.height() - self._head - self._foot, len(lines) * scaled(96))
        track = QRectF(round(left), round(self._head), round(max(width, 10)), round(max(height, 10)))
        # Each side keeps some room, so that it shows as a side.
        low, high = min(low, -0.16 * high), max(high, -0.16 * low)
        margin = 0.05 * (high - low)
        return _Layout(lines, ends, track, low - margin, high + margin, measured)

    def _draw_sides(self, painter: QPainter, layout: _Layout) -> None:
        track, middle, pad = layout.track, round(layout.x(self._turning_point or 0)), scaled(10)
        for of_class, start, end in (
            (self.rival, track.left(), middle),
            (self.favoured, middle, track.right()),
        ):
            painter.fillRect(
                QRectF(start, track.top(), end - start, track.height()), theme.blend(of_class, 0.06)
            )
            painter.fillRect(QRectF(start, track.top() - 2, end - start, 2), theme.colour(of_class))
        height, arrow = self._head - scaled(4), text_width("→  ")
        last = QRectF(0, 0, self.width() - scaled(8), height)
        last.setLeft(last.right() - text_width("Chance", "small"))
        left, right = (text_width(self._names[at], "strong") + arrow for at in (self.rival, self.favoured))
        # The names meet where the answer turns, unless the right one needs more room than that leaves.
        middle = min(middle, round(max(last.left() - 2 * pad - right, last.left() / 2)))
        rival = QRectF(QPointF(max(CORNER, middle - pad - left), 0), QPointF(middle - pad, height))
        favoured = QRectF(middle + pad, 0, min(right, last.left() - middle - 2 * pad), height)
        draw_text(painter, rival, "←", self.rival, "strong")
        draw_text(
            painter,
            rival.adjusted(arrow, 0, 0, 0),
            self._names[self.rival],
            "text",
            "strong",
            RIGHT,
            among=self._names,
        )
        draw_text(
            painter,
            favoured.adjusted(0, 0, -arrow, 0),
            self._names[self.favoured],
            "text",
            "strong",
            among=self._names,
        )
        draw_text(painter, favoured, "→", self.favoured, "strong", RIGHT)
        draw_text(painter, last, "Chance", "muted", "small", RIGHT)

    def _draw_axis(self, painter: QPainter, layout: _Layout) -> None:
        track, line = layout.track, line_height("small")
        spacing = (layout.high - layout.low) * scaled(84) / track.width()
        ticks = _ticks(min(max(-layout.low, layout.high), layout.measured), spacing)
        for at in (0.0, *ticks, *(-tick for tick in ticks)):
            if layout.low <= at <= layout.high:
                x = round(layout.x(at)) + 0.5
                painter.setPen(QPen(theme.colour("text", 0.06) if at else theme.colour("faint"), 1))
                painter.drawLine(QLineF(x, track.top(), x, track.bottom()))
                box = QRectF(x - scaled(50), track.bottom() + scaled(4), scaled(100), line)
                draw_text(painter, box, _odds(self._side * at * (1 + 1e-9)), "muted", "small", CENTRE)
        if (turn := self._turning_point) is not None:
            painter.setPen(QPen(theme.colour("text", 0.45), scaled(1.2), Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(layout.x(turn), track.top(), layout.x(turn), track.bottom()))

    def _draw_key(self, painter: QPainter, layout: _Layout) -> None:
        """What the figures mean, by the example of one that is in the picture."""
        name, line = quoted(self._names[self.subject], 24), line_height("small")
        axis = f"Odds and chance of {name} so far."
        if len(self._names) > 2:
            axis = f"Odds of {name} against this one class, and its chance among them all."
        axis += " The rule’s answer turns at the dashes." * (self._turning_point is not None)
        pushes = [
            self._side * bar.push for bar in layout.lines[1:-1] if NO_EVIDENCE < abs(bar.push) < math.inf
        ]
        texts = [axis]
        if pushes:
            sign, figure = times(example := next((p for p in pushes if p > 0), pushes[0])).split(" ", 1)
            effect, opposite = ("as high", "÷ lowers") if example > 0 else ("smaller", "× raises")
            texts.append(f"{sign} {figure} makes those odds {figure} times {effect}, and {opposite} them.")
        for at, text in enumerate(texts, start=1):
            width = min(text_width(text, "small"), self.width())
            left = max(0, min(layout.track.center().x() - width / 2, self.width() - width))
            box = QRectF(left, layout.track.bottom() + at * line + scaled(8), width, line)
            draw_text(painter, box, text, "muted", "small", CENTRE)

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
        draw_text(painter, room, line.name, "muted", align=RIGHT, among=[each.name for each in layout.lines])
        look = ("text", "strong") if last else ("muted", "body")
        draw_text(painter, whole.adjusted(0, 0, -scaled(8), 0), line.reading, *look, RIGHT)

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
        text = (_odds if last or at == 0 else times)(self._side * line.push)
        if math.isinf(line.push) and line.attribute is not None:
            text = f"0 vetoes {quoted(self._names[self.favoured + self.rival - of_class], 20)}"
        width = text_width(text, "strong") + scaled(12)
        if bar.width() > width + half:
            painter.setFont(theme.font("strong"))
            painter.setPen(theme.ink_on(fill))
            painter.drawText(bar, CENTRE, text)
            return
        rightwards = bar.right() + width < band.right() and (end >= start or bar.left() - width < band.left())
        box = QRectF(bar.right() if rightwards else bar.left() - width, bar.top(), width, bar.height())
        draw_text(painter, box, text, "text", "strong" if last else "body", CENTRE)


def _odds(log: float) -> str:
    if not math.isfinite(log):
        return "0 : 0" if math.isnan(log) else "1 : 0" if log > 0 else "0 : 1"
    figure = times(log)[2:]
    return "even" if abs(log) < NO_EVIDENCE else f"{figure} : 1" if log > 0 else f"1 : {figure}"


def _ticks(reach: float, spacing: float) -> list[float]:
    """The logarithms of round odds up to `reach`, at least `spacing` apart."""
    if spacing <= math.log(2):
        logs = [math.log(factor * 10**power) for power in range(6) for factor in (2, 5, 10)]
    elif spacing <= math.log(3):
        logs = [math.log(factor * 10**power) for power in range(9) for factor in (3, 10)]
    else:
        step = round_at_least(max(spacing / math.log(10), 1)) * math.log(10)
        logs = [step * count for count in range(1, int(reach / step) + 1)] if reach < 1e9 else []
    return [log for log in logs if log <= reach]
