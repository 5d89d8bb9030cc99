"""Sentences in marked form, put into the word order that the readers know, and rid of idle remarks."""

import re

from ltmm.answering.question import cues

_PERIOD = r"(?:the |its )?(?:@p\d+(?: ended)?|half|quarter|year)(?: (?:numbers?|figures?|columns?|totals?))?"
_DERIVING = r"(?:work(?:ing)?|back(?:ing)?|deriv(?:e|ed|ing)|going)(?: (?:it|that|this))?(?: back| out)?"
_CHANGE = r"(?:change|drop|decline|decrease|fall|increase|rise)"
_OVER = r"(?:more than|over|above)"
# Each says how to find the answer, and nothing about which is wanted.
_REMARKS = [
    r"(?<=change )between the two\b(?! \w)",
    rf"(?:, |^){_DERIVING} (?:from|by) {_PERIOD}(?: and {_PERIOD})?(?= ,| \?|$)",
    rf"^back {_PERIOD} out of {_PERIOD} [:,]",
    rf", {_PERIOD} (?:less|minus) the @p\d+(?= \?|$)",
    r"\b(?:over|between|across|at|of|from) the two balance sheets?(?: dates)?",
    r"(?:, )?\b(?:with|and|make) no (?:other |further |currency |foreign exchange )*adjustments?\b"
    r"(?: for \w+)?",
    r"(?:, )?\b(?:excluding|before|without) (?:any )?restricted cash\b(?: ,)?",
    r"(?:, )?\bafter (?:noncontrolling|minority)_interests?\b",
    r"(?<=interest_expense) before (?:any )?interest_income\b",
    r"(?:, )?\b(?:at actual (?:exchange )?rates|(?:computed |calculated )?(?:from|in) reported dollars)\b",
    r"(?:, )?\b(?:per|in|from) (?:these|those|the|their) two (?:filing|reports)\b",
    r"(?<= )(?:that )?each (?:filing|report) covers\b",
    r", leav(?:e|ing) everything else(?: \w+)?(?= ,| \?|$)",
]
_RESTATEMENT = r"what was restated \1 minus previously reported \1 "
_ORDERS = {
    r"(@[pc]\d.*)\b(?:for|in) the same (?:quarter|year|period)(?= \?|$)": r"\1",
    r"^(?:by )?how much (?:was|were|did) ([^,?]+?) (?:get )?"
    r"(?:restated|revised)(?: by)?(?= \?|$)": _RESTATEMENT,
    r"^(?:what (?:was|is) )?(?:the )?(?:(?:effect|impact|size|amount) of the )?restatement "
    r"(?:adjustment |effect |impact )?(?:of|on|to) ([^,?]+)": _RESTATEMENT,
    r"\b(.+?) as the numerator,? (?:, )?and (.+?) as the denominator": r"\1 divided by \2",
    r"\b(how (?:far|much|many (?:\w+ )?\w+)) (above|below|ahead of|behind)(?: or below)? (.+?) "
    r"(?:was|were|is|are) ([^,?]+)": r"\1 was \4 \2 \3 ",
    r"\bhow many ((?:percent |basis )?points|dollars) (?:of (.+? ))?separated?s? (.+?) (?:from|and) ": (
        r"in \1 what is the \2difference between \3 and "
    ),
    r"\b(difference|gap|spread) (?:, )?(in (?:percent |basis )?points|in dollars) (?:, )?(between [^?]+)": (
        r"\1 \3 \2 "
    ),
    r"(between (@c\d+) .*(@c\d+) .*)\( \2 (?:minus|less) \3 \)": r"\1",
    r"\b(more|less) of (?:its|their) (?=.+ (?:on|into) )": r"\1 share of ",
    r"^(?:out )?of (.+?) (?:added|gained) (.*?), (what (?:percent|share|portion|fraction)|how much) ": (
        r"\3 of the increase in \1 \2 "
    ),
    r"^(?:among|of) ((?:the|its|@c\d+) [^,]+?s) , which (?:one )?(?=had|has|was|is|did|grew|shrank|"
    r"fell|rose)": (r"which of \1 "),
    rf"\b{_CHANGE} in (.+ (?:divided by|over) (?:the )?(?:yoy )?){_CHANGE} in\b": r"change in \1change in",
    r"^between (@c\d+ and @c\d+) , (.*\b(?:gap|difference) (?:in|of) [^?]+)": r"\2 between \1 ",
    r"\bhow many times (?!did|does|do|was|is|were|are|over|would|could|can|\w+er\b|more|as)"
    r"([^,]+?) (?:was|is|were) ([^,?]+)": r"what was \2 as a multiple of \1 ",
    r"\bhow many years of ([^,]+?) (?:does|did) ([^,]+?) (?:represent|cover)\b": r"\2 as a multiple of \1",
    r"(.* divide.*?) (?:, )?(?:in )?dollars per \w+": r"\1",
    r"^(?:using|taking(?![^,]* as )) (?:only )?([^?]+ (?:plus|less|minus) [^?]+?) , "
    r"((?:what|how|where) [^,?]+)": r"\2 : \1 ",
    r"^(using [^,]+) , (?=(?!with|and|both)[^,]+ and [^,]+ , (?:what|how) )": r"\1 and ",
    r"^(?:excluding|without) ([^,]+) , ([^?]+?)(?= , in | \?|$)": r"\2 excluding \1",
    r"^after (?:paying |deducting )?([^,]+) , ((?:how much|what) [^,]+?) (?:was|is) left\b": r"\2 less \1",
    r"^per ([^,]+) , how many cents (?:went|goes|go|were|was|are|is)(?: \w+)? (?:to|on|into) ([^?]+)": (
        r"what is \2 as a percent of \1 "
    ),
    r"\b(?:relative to|versus|against|compared (?:with|to)) ([^,]+?) (?:, )?as a multiple(?= \?|$)": (
        r"as a multiple of \1"
    ),
    r"^(?:call|let) (.+?) (?:be |(?=the sum of ))": r"define \1 as ",
    r"\bcombined (.+?) (?:of|for) (@c\d+ (?:in|for) @p\d+) and (@c\d+ (?:in|for) @p\d+)": r"\1 \2 plus \1 \3",
    r" , (?=or )": " ",
    r"(?<!net_)(debt\b[^,]*?)(?: ,)? net of (?=cash)": r"\1 less ",
    r"\bhow many cents of (?:each|every) (?:(\S+) dollar|dollar of (\S+)) "
    r"(?:went|goes|go) (?:to|on|into) ([^?]+)": (r"what is \3 as a percent of \1\2 "),
    r"\bbetween (basic|diluted) and ((?:basic|diluted)_(\S+))": r"between \1_\3 and \2",
    r"\bin a (net_cash_position)\b": r"\1 positive",
    r"^(did .+?) (?:more than )?double\b([^?]*)": r"\1 increase \2 more than 100 percent ",
    rf"^(?:was|is|did|does) {_OVER} ([\d.]+) percent of ([^,]+?) (?:come )?from ([^?]+)": (
        r"was \3 as a percent of \2 more than \1 percent "
    ),
    rf"^(?:was|is|did|does) ([^,]+?) (?:account for |make up |represent )?{_OVER} "
    r"([\d.]+) percent of ([^?]+)": (r"was \1 as a percent of \3 more than \2 percent "),
    r"\b(gross|operating|net)_margin\b(?=[^?]* in dollars)": r"\1_profit",
    r"\bwhich segment_(margin|profit|income)\b": r"which segment operating_\1",
    r"\b(?:of|on|out of|from) (?:each|every) dollar of\b": "as a percent of",
    rf"^what (?:was|is) the {_CHANGE} in (.+) as an? (?:percent|share) of the ({_CHANGE} in [^?]+)": (
        r"what percent of the \2 was \1 "
    ),
    r"\badds? up to\b": "come to combined",
    r"\benough to (?:pay(?: for)?|finance|meet|service)\b": "cover",
    rf"^(by how \w+ .*){cues.EXCEEDS.pattern}(?= the same (?:period|quarter|half)| @p\d+(?: \?)?$)": (
        r"\1 change versus"
    ),
    r"^(@c\d+) (?:versus|and) (@c\d+) [,:] (.*)\b(?:gap|difference|spread) (?:in|of) ([^?]+)": (
        r"\3 difference in \4 between \1 and \2 "
    ),
    r"\bif (?:i|we|you) (?:count|use|take) (?:only |just )?(.+ plus .+?) (?:against|over) ": (
        r": \1 divided by "
    ),
    r"^(?!.*\b(?:what|how|which|is|was|were|are|did|does)\b)(?=.* (?:positive|negative)\b.*\?$)": "was ",
}
_EXTREME = f"(?:{cues.HIGHEST.pattern}|{cues.LOWEST.pattern})"
_OPENING = r"^(?:(?:what|which) (?:is|was) )?(?:the |its |@c\d+ )?"
# Choices that lack their `which`.
_CHOICES = {
    rf"{_OPENING}((?:\w+ )?\w+) with (the (?:second |third )?{_EXTREME})": r"which \1 had \2",
    rf"{_OPENING}({_EXTREME}) (year|quarter) (?:for|by) ": r"which \2 had the \1 ",
    rf"{_OPENING}(top|best|worst) selling (?!general|and|price)(\w+)": r"which \2 had the \1 revenue",
    rf"{_OPENING}({_EXTREME}) (\S*margin|growth|earning) (?!in\b|of\b|rate\b)([a-z]+)(?= in @| @| \?|$)": (
        r"which \3 had the \1 \2"
    ),
    rf"^({_EXTREME} .+?) by (\w+)\b(.*?)(?: [-,:])? which one\b": r"which \2 had the \1\3",
}
_PARAPHRASES = {
    re.compile(wording): usual
    for wording, usual in (dict.fromkeys(_REMARKS, " ") | _ORDERS | _CHOICES).items()
}


def paraphrased(sentences: list[str]) -> list[str]:
    for wording, usual in _PARAPHRASES.items():
        sentences = [" ".join(wording.sub(usual, sentence).split()) for sentence in sentences]
    return list(filter(None, sentences))
