"""Recognise answers that have an order, such as low, medium and high, or 18-24 and 25-34."""

import re
from collections.abc import Sequence

_FEWEST, _MOST = 3, 24
# The steps of a scale are divided by "<", and the spellings of one step by "|".
_SCALES = [
    {word: step for step, words in enumerate(scale.split(" < ")) for word in words.split("|")}
    for scale in (
        "none < very low < low < below average < medium|moderate|average|normal|mid|med"
        " < above average < high < very high|vhigh",
        "strongly disagree < disagree < somewhat disagree|slightly disagree"
        " < neutral|neither|neither agree nor disagree|undecided"
        " < somewhat agree|slightly agree < agree < strongly agree",
        "very dissatisfied|very unsatisfied < dissatisfied|unsatisfied < somewhat dissatisfied"
        " < neutral|neither satisfied nor dissatisfied < somewhat satisfied < satisfied"
        " < very satisfied",
        "very unlikely < unlikely < somewhat unlikely < neutral < somewhat likely < likely"
        " < very likely",
        "never < almost never|very rarely < rarely|seldom < occasionally < sometimes"
        " < often|frequently < usually|very often < almost always < always",
        "never < yearly < quarterly < monthly < weekly < daily",
        "very poor|very bad|terrible < poor|bad|low < fair < average|ok < good < better|very good"
        " < excellent|best < outstanding",
        "not at all < slightly|a little < somewhat < moderately < very|a lot < extremely",
        "none < mild < moderate < severe < critical",
        "xs|very small < s|small < m|medium|med < l|large|big < xl|very large < xxl",
    )
]
_NUMBER = r"\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?"
_SPAN = re.compile(
    rf"(?P<under><|under |less than |below |up to )?(?:>|over |more than |above )?[=\[( $€£]*"
    rf"(?P<start>{_NUMBER})(?P<thousands> ?k\b)?(?P<rest>.*)"
)
_GOES_ON = re.compile(r" ?(?:[-–+,]|to |or |and )")


def answer_order(answers: Sequence[str]) -> list[str] | None:
    """The answers from least to most, or None if they have no evident order."""
    if not _FEWEST <= len(answers) <= _MOST:
        return None
    words = [answer.casefold().replace("_", " ") for answer in answers]
    for scale in _SCALES:
        if all(word in scale for word in words):
            return _sorted_by(answers, [scale[word] for word in words])
    spans = [span for span in map(_SPAN.match, words) if span]
    # Most must be spans: codes that merely begin with a digit have no order.
    if len(spans) < len(words) or 2 * sum(map(_is_span, spans)) < len(spans):
        return None
    return _sorted_by(answers, list(map(_start, spans)))


def _is_span(span: re.Match[str]) -> bool:
    return span.start("start") > 0 or _GOES_ON.match(span["rest"]) is not None


def _start(span: re.Match[str]) -> float:
    if span["under"]:
        return -1.0
    in_thousands = span["thousands"] or re.search(r"\d ?k\b", span["rest"])
    return float(span["start"].replace(",", "")) * (1_000 if in_thousands else 1)


def _sorted_by(answers: Sequence[str], steps: Sequence[float]) -> list[str] | None:
    if len(set(steps)) < len(steps):
        return None
    return [answer for _, answer in sorted(zip(steps, answers, strict=True))]
