"""The helper macros that turn a group's rows into blocks: its ties, with their running sums."""

from __future__ import annotations

from dfmetrics.backends.duckdb.duckdb_printer import let
from dfmetrics.backends.sql.dialects.duckdb import list_sort
from dfmetrics.ir.orders import SHALLOW

_CHUNK = range(1, 9)


def _cumsum(coarser: str) -> tuple[str, str]:
    """Running sums within chunks of eight, then each chunk's start from a coarser level."""
    values = ", ".join(f"'x{i}': COALESCE(v[base + {i}], 0e0)" for i in _CHUNK)
    sums = ", ".join(" + ".join(f"c['x{j}']" for j in range(1, i + 1)) for i in _CHUNK)
    chunks = f"LIST_TRANSFORM(RANGE(0, LEN(v), 8), LAMBDA base: {{{values}}})"
    within = let("v", "numbers", f"FLATTEN(LIST_TRANSFORM({chunks}, LAMBDA c: [{sums}]))")
    starts = f"{coarser}(LIST_SELECT(within, RANGE(8, LEN(within) + 1, 8)))"
    shifted = "LIST_TRANSFORM(within, LAMBDA x, i: x + starts[(i + 7) // 8])"
    body = let("within", within, f"LIST_PREPEND(0e0, {let('starts', starts, shifted)})")
    return "numbers", body


def _each(value: str) -> str:
    return f"LIST_TRANSFORM(entries, LAMBDA r: {value})"


def _ties(tiebreak: str) -> str:
    return _each("ROW(r['key'], r['tiebreak'])" if tiebreak else "r['key']")


_START, _END = "ends[b]", "ends[b + 1]"
_PLACES = f"'above': CAST({_START} AS DOUBLE), 'through': CAST({_END} AS DOUBLE)"
_BLOCK = f"'key': entries[{_END}]['key'], {_PLACES}"
# `own` has the ends of the ties among the marked entries alone.
_COUNTS = (
    "'above_1': CAST(own[i] AS DOUBLE), 'through_1': CAST(COALESCE(own[i + 1], own[i]) AS DOUBLE)"
)


def _blocks(sums: int, tiebreak: str) -> tuple[str, str]:
    numbers = range(1, sums + 1)
    fields = "".join(
        f", 'above_{i}': sum_{i}[{_START} + 1], 'through_{i}': sum_{i}[{_END} + 1]" for i in numbers
    )
    wanted = "RANGE(1, LEN(ends))"
    if sums:
        adds = f"sum_1[{_END} + 1] > sum_1[{_START} + 1]"
        wanted = f"LIST_FILTER({wanted}, LAMBDA b: NOT sparse OR {adds} OR b = LEN(ends) - 1)"
    body = f"LIST_TRANSFORM({wanted}, LAMBDA b: {{{_BLOCK}{fields}}})"
    for i in numbers:
        values = _each(f"CAST(r['sum_{i}'] AS DOUBLE)")
        body = let(f"sum_{i}", f"dfmetrics_cumsum({values})", body)
    body = let("entries", "sorted_entries", let("ends", f"dfmetrics_ends({_ties(tiebreak)})", body))
    return "sorted_entries, sparse", body


def _counted_blocks(tiebreak: str) -> tuple[str, str]:
    """A running count needs no sum: it is where a tie ends among the marked entries alone."""
    wanted = (
        f"LIST_FILTER(RANGE(1, LEN(ends)), LAMBDA b: marked[{_START} + 1] OR b = LEN(ends) - 1)"
    )
    body = f"LIST_TRANSFORM({wanted}, LAMBDA b, i: {{{_BLOCK}, {_COUNTS}}})"
    for name, value in (
        ("own", "dfmetrics_ends(LIST_WHERE(ties, marked))"),
        ("ends", "dfmetrics_ends(ties)"),
        ("marked", _each("CAST(r['sum_1'] AS BOOLEAN)")),
        ("ties", _ties(tiebreak)),
        ("entries", "sorted_entries"),
    ):
        body = let(name, value, body)
    return "sorted_entries", body


def _packed_order() -> tuple[str, str]:
    """A list of integers is sorted and searched much faster than a list of structs.

    Without its sign, a double's bits sort as its size does, and leave one bit for the mark. So the
    negative keys need a list of their own, in which their bits are flipped.
    """
    upper = "CAST(CAST(ABS(key) AS BIT) AS UBIGINT) * 2 + CAST(marked AS UBIGINT)"
    lower = f"XOR({upper}, CAST({2**64 - 2} AS UBIGINT))"
    lists = ", ".join(
        f"LIST({entry} ORDER BY {entry} DESC) FILTER (WHERE used AND key {side} 0)"
        for entry, side in ((upper, ">="), (lower, "<"))
    )
    # Doubled, so that they count as unmarked. As part of the list they need no lambda of their own.
    sizes = ", ".join(f"2 * COUNT_IF(used AND key >= 0{test})" for test in ("", " AND marked"))
    return "key, marked, used", f"LIST_CONCAT({lists}, CAST([{sizes}] AS UBIGINT[]))"


def _packed_blocks() -> tuple[str, str]:
    def ends(v: str, size: str, upper: str) -> str:
        """An entry of one list may equal one of the other, so a tie ends where they meet."""
        before, after = (
            f"LIST_FILTER(RANGE({places}), LAMBDA i: XOR({v}[i], {v}[i + 1]) > 1)"
            for places in (f"1, {upper}", f"{upper} + 1, {size}")
        )
        meeting = f"RANGE(GREATEST({upper}, 1), LEAST({upper} + 1, {size}))"
        return f"LIST_CONCAT([0], {before}, {meeting}, {after}, [{size}])"

    upper, upper_marked = (f"CAST(v[{place}] >> 1 AS BIGINT)" for place in (-2, -1))
    first = f"v[{_START} + 1]"
    key = f"CAST({first} >> 1 AS BIGINT) + IF({_START} < {upper}, 0, {-(2**63)})"
    starts_marked = f"LIST_FILTER(RANGE(1, LEN(ends) - 1), LAMBDA b: {first} & 1 = 1)"
    wanted = f"LIST_APPEND({starts_marked}, LEN(ends) - 1)"
    body = f"LIST_TRANSFORM({wanted}, LAMBDA b, i: {{'key': {key}, {_PLACES}, {_COUNTS}}})"
    own = let("m", "LIST_FILTER(v, LAMBDA x: x & 1 = 1)", ends("m", "LEN(m)", upper_marked))
    for name, value in (("ends", ends("v", "LEN(v) - 2", upper)), ("own", own), ("v", "packed")):
        body = let(name, value, body)
    return "packed", body


# For each helper: what it gives, its parameters and its body. Each comes after those that it calls.
ORDER_HELPERS: dict[str, tuple[str, str, str]] = {
    "dfmetrics_cumsum_64": (
        "Running sums from 0, by doubling steps.",
        "numbers",
        let(
            "v",
            "LIST_PREPEND(0e0, numbers)",
            """LIST_REDUCE(LIST_TRANSFORM(RANGE(CAST(CEIL(LOG2(LEN(v))) AS BIGINT)),
            LAMBDA n: [POWER(2, n)]), LAMBDA sums, step: LIST_TRANSFORM(sums, LAMBDA x, i:
            CASE WHEN i > step[1] THEN x + sums[i - CAST(step[1] AS BIGINT)] ELSE x END), v)""",
        ),
    ),
    "dfmetrics_cumsum_8": ("Running sums from 0, of chunks.", *_cumsum("dfmetrics_cumsum_64")),
    "dfmetrics_cumsum": (
        "Running sums from 0. The last may repeat.",
        *_cumsum("dfmetrics_cumsum_8"),
    ),
    "dfmetrics_ends": (
        "0, and the place at which each run of equal values ends.",
        "sorted_values",
        let(
            "v",
            "sorted_values",
            """LIST_FILTER(RANGE(LEN(v) + 1),
            LAMBDA i: i = 0 OR i = LEN(v) OR v[i] IS DISTINCT FROM v[i + 1])""",
        ),
    ),
    **{
        f"dfmetrics_blocks_{sums}{tiebreak}": (
            f"The ties of a sorted list, with {sums} running sums before and after each. "
            "If sparse, only those that add to the first sum, and the last.",
            *_blocks(sums, tiebreak),
        )
        for sums in range(3)
        for tiebreak in ("", "_by_tiebreak")
    },
    **{
        f"dfmetrics_blocks_counted{tiebreak}": (
            "The ties of a sorted list that start with a marked entry, and the last, "
            "with the count of such entries before and after each.",
            *_counted_blocks(tiebreak),
        )
        for tiebreak in ("", "_by_tiebreak")
    },
    "dfmetrics_leaders": (
        "Aggregates the entries whose key is among the k highest, or ties with one, in order.",
        "entry, key, used, k",
        let(
            "g",
            f"""{{'entries': LIST(entry) FILTER (WHERE used), 'lowest': (MAX(key,
            CAST(LEAST(GREATEST(k, 1), {SHALLOW}) AS BIGINT)) FILTER (WHERE used))[-1]}}""",
            list_sort("LIST_FILTER(g['entries'], LAMBDA r: r['key'] >= g['lowest'])", "DESC"),
        ),
    ),
    "dfmetrics_packed": (
        "Aggregates keys and marks as integers, by descending key. Marked ones lead their tie. "
        "It ends with twice the count of keys from 0 up, and of the marked among them.",
        *_packed_order(),
    ),
    "dfmetrics_blocks_packed": (
        "The ties of packed entries that start with a marked one, and the last, "
        "with the count of such entries before and after each.",
        *_packed_blocks(),
    ),
    "dfmetrics_unpacked": (
        "The key of such a tie as a number.",
        "key",
        "IF(key < 0, -1, 1) * CAST(CAST(IF(key < 0, -1 - key, key) AS BIT) AS DOUBLE)",
    ),
}
