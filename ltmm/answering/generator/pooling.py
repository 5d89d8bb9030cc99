"""The model's programs for a question as a few plans. Programs that come to one value share one plan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ltmm.answering.calculation import as_kind
from ltmm.answering.generator.evidence import evidence
from ltmm.answering.generator.excerpt import Excerpt
from ltmm.answering.generator.subject import answers_another_question
from ltmm.answering.generator.topic import Topic
from ltmm.answering.generator.translation import Translation, translate
from ltmm.answering.plans.plan import Plan, Support
from ltmm.data.scores import Candidate
from ltmm.program.language import parse
from ltmm.quantities.units import Kind

# The right value is seldom further down the list, or less likely than this.
_MOST_PLANS, _LEAST_PROBABILITY = 4, 1e-3

Outputs = Sequence[tuple[Excerpt, list[Candidate]]]


def _translations(topic: Topic, outputs: Outputs) -> Iterator[tuple[Translation, float]]:
    for excerpt, candidates in outputs:
        for candidate in candidates:
            translation = translate(parse(candidate.program), excerpt, topic.question.text)
            if translation and not answers_another_question(topic, translation):
                yield translation, candidate.probability / len(outputs)


def pooled_plans(topic: Topic, outputs: Outputs) -> list[Plan]:
    """Likeliest first. The excerpts come best first, and each has an equal share of the probability."""
    first: dict[tuple[bool, str], Translation] = {}
    probabilities: dict[tuple[bool, str], float] = defaultdict(float)
    for translation, probability in _translations(topic, outputs):
        # Nine digits hide the rounding errors of two ways to one value.
        value = translation.result.operator == "greater", f"{translation.result.value + 0.0:.9g}"
        first.setdefault(value, translation)
        probabilities[value] += probability

    likely = [value for value in first if probabilities[value] >= _LEAST_PROBABILITY]
    plans = []
    for value in sorted(likely, key=lambda value: -probabilities[value])[:_MOST_PLANS]:
        translation, probability = first[value], probabilities[value]
        result = translation.result
        if result.unit.kind == Kind.RATIO and topic.wants_a_percentage:
            result = as_kind(result, Kind.PERCENT)
        rivals = [excerpt for excerpt, _ in outputs if excerpt is not translation.excerpt]
        features = evidence(topic, translation, probability, rivals)
        support, wording = Support((probability,)), topic.question.wording
        plans.append(Plan(result, support, features=features, is_generated=True, wording=wording))
    return plans
