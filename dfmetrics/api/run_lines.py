"""Runs and judgments that have a line per document. The first line tells the format."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import polars as pl

Amount = Literal["score", "relevance"]


@dataclass(frozen=True)
class _Format:
    fields: tuple[str, ...]
    # The field that holds the number.
    number: str
    field_pattern: str = r"[^ \t]+"
    allows_more_fields: bool = False
    is_quoted_as_csv: bool = False


_TREC_RUN = _Format(
    ("query", "Q0", "doc", "rank", "score", "tag"), "score", allows_more_fields=True
)
_MS_MARCO_RUN = _Format(("query", "doc", "rank"), "rank")
_TREC_QRELS = _Format(("query", "iteration", "doc", "relevance"), "relevance")
# Its ids may hold spaces and quotes.
_BEIR_QRELS = _Format(
    ("query", "doc", "relevance"), "relevance", field_pattern=r"[^\t]+", is_quoted_as_csv=True
)
_BEIR_HEADER = ["query-id", "corpus-id", "score"]


def read_lines(text: str, amount: Amount, name: str) -> pl.DataFrame:
    import polars as pl

    from dfmetrics.backends.polars import unstable

    line = pl.col("line")
    lines = unstable.scan_lines(text.encode() + b"\n").with_row_index("number", offset=1)
    lines = lines.with_columns(line.str.strip_chars()).filter(
        line != "", ~line.str.starts_with("#")
    )
    first = " ".join(lines.head(1).collect()["line"]).lower().replace('"', "").split()
    if amount == "relevance":
        is_beir = first == _BEIR_HEADER
        return _parsed(lines.slice(int(is_beir)), _BEIR_QRELS if is_beir else _TREC_QRELS, name)
    if len(first) != len(_MS_MARCO_RUN.fields):
        return _parsed(lines, _TREC_RUN, name)
    ranked = _parsed(lines, _MS_MARCO_RUN, name)
    _check_ranks(ranked, name)
    return ranked.select("query", "doc", score=-pl.col("rank"))


def _parsed(lines: pl.LazyFrame, form: _Format, name: str) -> pl.DataFrame:
    import polars as pl

    fields, size = pl.col("fields"), len(form.fields)
    wanted = {
        field: fields.list.get(form.fields.index(field), null_on_oob=True).str.strip_chars()
        for field in ("query", "doc", form.number)
    }
    if form.is_quoted_as_csv:
        wanted = {
            field: text.str.replace(r'^"(.*)"$', "$1").str.replace_all('""', '"')
            for field, text in wanted.items()
        }
    wanted[form.number] = wanted[form.number].cast(pl.Float64, strict=False)
    fits = fields.list.len() >= size if form.allows_more_fields else fields.list.len() == size
    rows = lines.with_columns(fields=pl.col("line").str.extract_all(form.field_pattern))
    frame = rows.select("number", "line", **wanted, fits=fits).collect()

    for number, bad in frame.filter(~pl.col("fits") | pl.col(form.number).is_null())[:1, :2].rows():
        raise ValueError(
            f"dfmetrics: line {number} of {name} is {bad[:100]!r}; "
            f"each line must be '{' '.join(form.fields)}', with a number for {form.number}"
        )
    return frame.select(*wanted)


def _check_ranks(ranked: pl.DataFrame, name: str) -> None:
    """Scores or grades in their place would turn the order upside down."""
    import polars as pl

    rank = pl.col("rank")
    is_odd = (
        (rank % 1 != 0) | ~rank.min().is_between(0, 1) | ~rank.is_first_distinct().over("query")
    )
    for query, doc, value in ranked.filter(is_odd).head(1).rows():
        raise ValueError(
            f"dfmetrics: {name} has {value:g} for document {doc} of query {query}, where a line of "
            "three fields has a rank (1, 2, 3, each once a query); "
            f"write scores as '{' '.join(_TREC_RUN.fields)}'"
        )
