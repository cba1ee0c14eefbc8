"""Where a placeholder stands, and what it has gathered there so far."""

from collections.abc import Sequence

from ttgraph.reading.leaning.findings import Gathered, Neighbour
from ttgraph.reading.leaning.reader import PLACEHOLDER, Reader, tidy
from ttgraph.reading.request import Request, Surroundings


class Place:
    """One placeholder among those before it. Lists of neighbours are in reading order."""

    def __init__(self, request: Request, earlier: Sequence[Neighbour], reader: Reader) -> None:
        self.request = request
        self.text = tidy(request.text)
        self.around = request.surroundings or Surroundings()
        self.earlier = earlier
        self.reader = reader
        self.gathered = Gathered()

    @property
    def is_a_cell(self) -> bool:
        return bool(self.around.row_label or self.around.column_label)

    def in_section(self) -> list[Neighbour]:
        return [n for n in self.earlier if n.around.headings == self.around.headings]

    def in_paragraph(self) -> list[Neighbour]:
        return [n for n in self.earlier if n.around.paragraph == self.around.paragraph]

    def in_row(self) -> list[Neighbour]:
        """Those that share its row label; outside a table, its paragraph."""
        return [n for n in self.in_paragraph() if n.around.row_label == self.around.row_label]

    def in_sentence(self) -> dict[int, Neighbour]:
        """By their position in the sentence."""
        return {
            n.around.before.count(PLACEHOLDER): n
            for n in self.in_row()
            if self.around.before.startswith(n.around.before + PLACEHOLDER)
        }

    def in_column(self) -> list[Neighbour]:
        """The cells above it. The rows of one table are numbered without a gap."""
        found: list[Neighbour] = []
        row = self.around.paragraph
        for neighbour in reversed(self.earlier):
            other = neighbour.around
            if other.paragraph < row - 1 or not (other.row_label or other.column_label):
                break
            row = other.paragraph
            if row != self.around.paragraph and other.column_label == self.around.column_label:
                found.append(neighbour)
        return found[::-1]
