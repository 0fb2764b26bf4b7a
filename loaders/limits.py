"""The most that a reader accepts. Each is far above real use, and is checked before the memory is spent."""

from linkctl.model.errors import InputError

FILE_BYTES = 8 * 2**30  # on disk, and again once unpacked
PACKING_RATIO = 200  # edge lists and XML pack 3 to 50 times
SMALL_BYTES = 128 * 2**20  # anything may unpack to this much, whatever its ratio
FIELD_CHARACTERS = 100_000
COLUMNS = 10_000
CELLS = 2_000_000_000
NESTING = 100
UNUSED_ACCOUNTS = 5_000_000  # that a size line may declare beyond what its edges could touch


def enforce(where: str, what: str, found: int, limit: int) -> None:
    if found > limit:
        raise InputError(f"{where}: {what} is past the limit of {limit:,}. Check that this is the right file.")


def unpacked_bytes(packed: int) -> int:
    """How large a file of `packed` bytes may be once unpacked."""
    return min(FILE_BYTES, max(SMALL_BYTES, packed * PACKING_RATIO))


def padded_cells(characters: int) -> int:
    """How many cells a text may give once its short rows are padded to the longest."""
    return max(10_000_000, 50 * characters)


def enforce_declared_accounts(where: str, declared: int, edges: int) -> None:
    enforce(where, "the number of accounts that it declares", declared, 2 * edges + UNUSED_ACCOUNTS)
