"""The stated limits. Check them before taking the memory."""

from nbgui.core.errors import UserError

MAX_BYTES = 2_000_000_000
MAX_CELLS = 250_000_000
MAX_ATTRIBUTES = 100_000
MAX_CLASSES = 1_000
# Of a row or an attribute. Sums and squares of heavier ones would overflow.
HEAVIEST = 1e100


def check_table_size(rows: int, attributes: int) -> None:
    if attributes > MAX_ATTRIBUTES:
        raise UserError(f"It has {attributes:,} attributes, and the limit is {MAX_ATTRIBUTES:,}.")
    if rows * attributes > MAX_CELLS:
        raise UserError(
            f"It has {rows:,} rows of {attributes:,} attributes, and the limit is {MAX_CELLS:,} cells."
        )
