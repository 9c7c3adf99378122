"""The page's opening words: what the tests showed, and no more than that."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from dfmetrics.metrics.catalogue import METRICS
from dfmetrics.page.scores import Difference, Score
from dfmetrics.page.subject import Subject
from dfmetrics.page.wording import Digits, counted, is_number, listing, percent, quoted

FEW_UNITS, FEW_OF_CLASS, MANY_DROPPED = 100, 30, 0.05
_MOST_PLACES = 3
# What a model that knows nothing scores, and what to call it.
_NO_SKILL = {
    METRICS["r2"]: (0, "always predicting the mean"),
    METRICS["roc_auc"]: (0.5, "chance"),
    METRICS["mcc"]: (0, "chance"),
    METRICS["cohen_kappa"]: (0, "chance"),
}
Tone = Literal["better", "worse", "mixed", "unclear", "plain"]


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    headline: str
    details: list[str]


def of_one_model(subject: Subject, score: Score, weak_spots: Sequence[str]) -> Verdict:
    name, lead = quoted(score.model), subject.lead
    estimate = score.estimates[lead.title]
    if not is_number(estimate.value):
        return Verdict("unclear", f"{name} has no {lead.title} on these {subject.units}.", [])
    digits, (tone, skill) = Digits([estimate]), _against_no_skill(subject, score)
    details = []
    if estimate.ends:
        details.append(f"The {subject.stated_level} interval is {digits.interval(estimate)}.")
    elif lead.has_interval:
        details.append("There is too little data, or too little spread in it, for an interval.")
    if meaning := "; ".join(filter(None, [lead.summary, lead.direction])):
        details.append(f"{lead.title}: {meaning}.")
    if weak_spots:
        details.append(f"Clearly weaker than elsewhere: {_places(weak_spots)}.")
    headline = f"{name} scores {digits.number(estimate.value)} on {lead.title}{skill}."
    return Verdict(tone, headline, details)


def _against_no_skill(subject: Subject, score: Score) -> tuple[Tone, str]:
    """The end of the headline, from the first metric on which knowing nothing has a known score."""
    for each in subject.yardsticks:
        if each.metric in _NO_SKILL and (ends := score.estimates[each.title].ends):
            level, rival = _NO_SKILL[each.metric]
            by = "" if each is subject.lead else f"by {each.title} "
            if ends[0] > level:
                return "plain", f", and {by}it beats {rival}"
            if ends[1] < level:
                return "worse", f", and {by}it is worse than {rival}"
            return "unclear", f", and {by}it is unclear whether it beats {rival}"
    return "plain", ""


def of_challenger(
    subject: Subject, model: str, differences: Sequence[Difference], weak_spots: Sequence[str]
) -> Verdict:
    """`weak_spots` are the places, such as "age > 60", in which it is clearly worse."""
    new, old = quoted(model), quoted(subject.models[0])
    better, worse, unclear = (
        [each for each in differences if each.verdict == word]
        for word in ("better", "worse", "unclear")
    )
    decided, total = better + worse, len(subject.yardsticks)
    extent = "" if len(decided) == total else f" on {len(decided)} of {total} metrics"
    tone: Tone
    if better and worse:
        tone, headline = "mixed", f"Mixed: {new} beats {old} on some metrics and loses on others."
    elif better and weak_spots:
        tone = "mixed"
        headline = f"Mixed: {new} is better than {old}{extent or ' overall'}, but worse in places."
    elif better or worse:
        tone = "better" if better else "worse"
        headline = f"{new} is {tone} than {old}{extent}."
    elif weak_spots:
        tone, headline = "mixed", f"{new} is worse than {old} in places. Overall, it is unclear."
    elif unclear and all(each.change.value == 0 for each in unclear):
        tone, headline = "unclear", f"{new} and {old} score the same."
    elif unclear:
        tone, headline = "unclear", f"It is unclear whether {new} is better or worse than {old}."
    else:
        tone, headline = "unclear", _why_untested(subject, differences, f"{new} with {old}")

    details = [_changes(found) for found in (better, worse) if found]
    if weak_spots:
        details.append(f"Clearly worse in places: {_places(weak_spots)}.")
    if unclear and decided:
        details.append(f"Unclear on {listing([each.yardstick.title for each in unclear])}.")
    elif unclear:
        details.append(
            f"No metric shows a clear gain or loss overall ({unclear[0].in_short}). That does not "
            "prove the models equal."
        )
    judged = {each.yardstick.title for each in decided + unclear}
    if judged and (rest := [y.title for y in subject.yardsticks if y.title not in judged]):
        details.append(f"No verdict on {listing(rest)}.")
    return Verdict(tone, headline, details)


def _changes(alike: Sequence[Difference]) -> str:
    """A sentence on the metrics that share a verdict, with the first one's values."""
    first, *others = alike
    titles = [f"{first.yardstick.title} ({first.digits.against(first.value, first.baseline)})"]
    titles += [each.yardstick.title for each in others]
    return f"{first.verdict} on ".capitalize() + f"{listing(titles)}."


def _places(weak_spots: Sequence[str]) -> str:
    """Parted by semicolons, as a slice's name may hold commas and "and"."""
    return "; ".join(weak_spots[:_MOST_PLACES]) + "; and more" * (len(weak_spots) > _MOST_PLACES)


def _why_untested(subject: Subject, differences: Sequence[Difference], pair: str) -> str:
    if not subject.lead.decides:
        return f"None of these metrics has a test and a better side by which to compare {pair}."
    if any(is_number(each.change.value) for each in differences if each.yardstick.decides):
        return f"There is too little data to compare {pair}."
    return f"The metrics are undefined on these rows, so nothing compares {pair}."


def usage(subject: Subject, scores: Sequence[Score], differences: Sequence[Difference]) -> str:
    """How many rows were used and dropped."""

    def sentence(score: Score) -> str:
        dropped = "none"
        if score.n_dropped:
            dropped = f"{score.n_dropped:,} ({percent(_dropped_share(score))})"
        return f"{counted(score.n, subject.units)} used, {dropped} dropped."

    filtered = " Rows that fail the filter are not counted." * ("where" in subject.request)
    if len({score.n for score in scores} | {each.n for each in differences}) == 1:
        return sentence(scores[0]) + filtered
    parts = [f"{quoted(score.model)}: {sentence(score)}" for score in scores]
    if sizes := sorted({each.n for each in differences}):
        shared = f"{sizes[0]:,}" + f" to {sizes[-1]:,}" * (len(sizes) > 1)
        parts.append(f"Comparisons use the {shared} that both models have.")
    return " ".join(parts) + filtered


def _dropped_share(score: Score) -> float:
    return score.n_dropped / (score.n + score.n_dropped)


def cautions(
    subject: Subject,
    scores: Sequence[Score],
    differences: Sequence[Difference],
    class_sizes: Mapping[str, int],
) -> list[str]:
    """Reasons to trust the verdict less."""
    found = []
    fewest = min([score.n for score in scores] + [each.n for each in differences])
    rare = sorted((size, name) for name, size in class_sizes.items() if size < FEW_OF_CLASS)
    if 0 < fewest < FEW_UNITS:
        found.append(f"This rests on only {counted(fewest, subject.units)}, so treat it as rough.")
    elif rare:
        sizes = listing([f"{name} has {counted(size, subject.units)}" for size, name in rare], 3)
        found.append(f"Few examples: {sizes}. Treat what depends on them as rough.")
    if (share := max(map(_dropped_share, scores))) >= MANY_DROPPED:
        found.append(
            f"{percent(share)} of the {subject.units} were dropped. If those differ from the rest, "
            "this page misleads."
        )
    for score in scores:
        values = {title: estimate.value for title, estimate in score.estimates.items()}
        if spoiled := [title for title, value in values.items() if not math.isfinite(value or 0)]:
            found.append(
                f"{quoted(score.model)} has no finite {listing(spoiled)}. Look for NaN or infinity "
                "in its rows."
            )
    return found
