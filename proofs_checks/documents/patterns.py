"""Nearly all the English that lemmata knows, as data. To teach it a phrase, add it to a table here.

Patterns are matched against lower-case text in which each formula is replaced by `@` and its number, and
each reference by `§`. "Let $n$ be a positive integer" is "let @0 be a positive integer".
"""

from __future__ import annotations

import re
from typing import Literal

Force = Literal["introduce", "suppose", "define", "each", "if", "where", "exists", "assert", "goal", "solve"]
"""What a sentence does with a formula. `each`, `if` and `where` hold within that sentence alone."""


def _any(phrases: str) -> re.Pattern[str]:
    """Alternatives between bars or line breaks, as whole words."""
    alternatives = "|".join(line.strip() for line in phrases.strip().splitlines())
    return re.compile(rf"(?<![\w-])(?:{alternatives})(?![\w-])")


_INTENDS = "want|need|wish|aim|like|remains|suffices|enough|sufficient|have|going|goal is|order|left"
# Before a formula, the last of these says what it is there for.
CUES: dict[Force, re.Pattern[str]] = {
    "introduce": _any(
        r"""let(?! us (?!assume|suppose|define|fix|consider|take|set))|fix|consider|pick|^\W*given|throughout
        (?:from|with|at) (?:some|another|a general|an arbitrary)(?= *$)"""
    ),
    "suppose": _any(
        r"""suppose|assume|assuming|we require|we impose|under the (?:assumption|condition|hypothesis) that
        (?:is|are) assumed to|make the (?:[a-z]+ )?assumptions?
        case \w+|the (?:first|second|third|other|last) (?:one|choice|option) is(?=\W*$)"""
    ),
    "define": _any(
        r"""(?:re)?define|defining|defined (?:by|as|via)|(?:we|and|now|then|case,|^\W*) ?(?:set|put)|setting
        (?<=, )(?:set|put)(?= *$)
        putting(?! (?:[a-z]+ ){0,3}together)
        denote|denoting|(?:we|and) (?:will |shall )?write(?= *$)|^\W*write|choose|choosing
        (?:we|and|instead|^\W*) ?take(?! the| exp)|taking(?= *$)|letting(?= *$)|picking
        (?:iterates|updates?|recursion|recurrence)(?: (?:rule|is|are|as|given|by|of the form))*(?= *:? *$)
        (?:is|are|be) (?:chosen|set|taken) as|we have chosen
        (?:^\W*the|with the|^\W*(?:making|by) the) choice(?: of)?(?= *$)
        abbreviate|for brevity|conventions?"""
    ),
    "each": _any(
        r"""for(?= *$)|for (?:all|any|every|each|arbitrary|an?)(?: [a-z-]+){0,3}(?= *$)
        (?:and|,) (?:all|any|every)(?: [a-z-]+){0,2}(?= *$)|(?:over|uniformly in)(?= *$)"""
    ),
    "if": _any(
        r"""if(?! and only)|when|whenever|provided|as long as|as soon as|unless|in the case|on the event
        subject to|under the (?:assumption|condition|hypothesis)(?= *$)"""
    ),
    "where": _any(
        r"""where|with(?= (?:(?!is |equals |becomes )[a-z-]+ ){0,3} *$)|such that
        satisf(?:y|ies|ying)|for which|here(?= *$)"""
    ),
    "exists": _any(r"there (?:is|are|exists?)|for some"),
    "assert": _any(
        r"""then|hence|whence|thus|therefore|so|consequently|which is equivalent to|forces
        putting (?:[a-z]+ ){0,3}together
        we (?:\w+ )?(?:have|get|obtain|find|see|conclude|deduce|arrive|know)
        one (?:has|gets|obtains|finds)|gives|yields|leaves(?: us with)?|produces|(?:reduces|simplifies) to
        (?:end(?:s|ing)? up|(?:are|is) left) with(?=\W*$)
        implies|implying|leads to|shows
        it (?:follows|holds)|follows that|(?:we|one) can (?:show|prove|check|verify) that
        (?:not(?:e|ing)|notic(?:e|ing)|observ(?:e|ing)|recall(?:ing)?|facts?) that
        since|because
        (?<!chosen )(?<!set )(?<!taken )as(?= *$)|i\.e\.|that is|clearly|equivalently|becomes|means
        (?:using|we used?)(?: that)?(?= *$)
        (?:using|used?|by|from) the (?:[a-z-]+ )?(?:inequality|identity|bound|fact)(?= *$)"""
    ),
    "goal": _any(
        rf"""(?:{_INTENDS}) to (?:show|prove|verify|establish|check|have|get|ensure)(?: that)?
        (?:and|let us|let's) (?:now |first |next )?(?:show|prove|verify|check)(?: that)?(?=\W*$)
        (?:must|should) (?:now |still )?(?:show|prove|verify|establish|check)(?: that)?
        (?:по|до)ка(?:жем|за(?:ть|но))|(?:dé)?montr(?:ons|er)|zeigen|(?:de)?mostrar\w*
        we (?:will |shall |now |first |next )*(?:claim|show|prove|want|need(?!\W*$))(?: that)?
        to (?:show|prove|see|ensure|guarantee) that|it suffices that
        (?:to (?:show|prove|establish|verify)|(?:to|by) (?:showing|proving|establishing))(?: that)?(?=\W*$)"""
    ),
    "solve": _any(
        r"""solv(?:e|es|ing)(?! this| it| for)
        (?:the|an|following) (?:equation|system|condition|constraint|problem)s?(?=\W*$)
        (?:first.order|optimality|kkt) conditions? (?:is|are|reads?|becomes?)(?=\W*$)
        equating (?:it )?to (?:zero|0)\b.*|(?:stationary|critical) points? (?:is|are) at(?=\W*$)
        (?<!which is )equivalent to|(?:re)?writ\w+ (?:the|this) (?:\w+ )?(?:condition|constraint|requirement)
        (?:root|solutions?) (?:of|to)(?=\W*$)|(?:set|equat)\w* (?:[\w-]+ ){1,6}to (?:zero|0)\b.*
        if and only if|iff|requires?|(?:described|characteri[sz]ed) by(?=\W*$)
        must (?:have|satisfy)|(?:need|once|to obey|restriction|(?:cross|meet|intersect) at)(?=\W*$)"""
    ),
}

# What else decides the force of a formula.
EQUATES = _any("equivalent to|if and only if|iff")
"""A formula after these words may be just what is to be shown, so it is no premise."""
SMALL_ENOUGH = re.compile(r"(?:(?:small|large) enough|sufficiently (?:small|large))(?= (?:so |such )?that)")
TO_DENOTE = re.compile(r" to (?:denote|represent|mean|refer to|stand for|abbreviate)\b")
THAT_IS = re.compile(r"(?:i\.e\.|that is|means)$")
"""After an assumption in words, these say what it is."""
JOINS = re.compile(r"\W*(?:and(?: also| that)?)?\W*")
"""Between two formulas, these may give the second the force of the first."""
RESUMES = re.compile(r" ?, and(?: that)? ?")
"""After a range, these go back to the hypothesis before it."""
PARTICIPLE = re.compile(r"\W*(?:(?:now|then|finally|by|upon),? )*[a-z]+ing ")
"""A sentence that opens so has its main clause yet to come."""
NEXT_ITEM = re.compile(r"\s*(?:and )?\((?:[b-h2-9]|i{2,3}|iv|vi*)\)")
FOR_SOME = re.compile(
    r"\bfor (?:some|an?) (?P<rest>(?P<noun>(?:(?:positive|fixed|known|finite|absolute|universal) )?"
    r"(?:constant|parameter)s? )?@(?P<number>\d+))"
)
NEW_CLAUSE = re.compile(r", (?:and )?(?:so|hence|thus|therefore)\b")
NEW_SUBJECT = re.compile(", the ")
A_CONSTANT = re.compile(r"\ban? (?:[a-z-]+ )?(?:constant|parameter|number|integer|scalar) $")
AN_OBJECT = re.compile(
    r"^\W*(?:then )?the (?:[a-z-]+ )?(?:function|map|mapping|sequence|polynomial|operator)(?: @\d+)?[ ,]*$"
)
"""After these words, an equation names the thing and claims nothing."""
DERIVES_A_RULE = re.compile(
    r"\b(?:gives|yields|obtain|get|at|to|satisf\w+|unrolling|iterating|by|using) (?:the|this) (?:[a-z]+ )?"
    r"(?:recursion|recurrence|update rule)\W*$"
)
"""An inequality after these words is a claim, though an equation would be a rule."""
BY_A_RESULT = re.compile(
    r"\W*by (?:[\w'’-]+ ){0,4}(?:inequality|lemma|theorem|convexity|smoothness|(?:lemma|theorem) §) ?"
)
"""A relation that is all the rest of such a sentence is asserted."""
MENTIONS = re.compile(r"\b(?:of|on|in|to|from|by|at|than|over|under|\w+i[sz]es) (?:the [a-z]+ )?$")
"""After these a symbol is only mentioned, and not introduced."""
CHOOSES = _any("choose|chosen|choosing|pick|select|set|take|small enough|large enough|sufficiently")
"""After one of these, "so that" states a condition and not a consequence."""
LEADS_ON = re.compile(
    r"(?:^|\b(?:that|and|by|as|be|to|satisf\w+|conditions?|holds?|following)"
    r"|(?:^\W*|defined? (?:[a-z-]+ ){0,5})as (?:follows|below))\W*$"
)
"""A display goes on with the sentence's hypothesis only after such words."""
ANNOUNCES = re.compile(
    r"\b(?:defined?|(?:re)?write the (?:\w+ )?condition) [^,;]*as (?:follows|below)\.$"
    rf"|\b(?:(?:{_INTENDS}) to|must|should) (?:show|prove|verify|establish|check)\b[^;]*\.$"
)
"""Such a sentence goes on in the display after its full stop."""
SUPPOSES = re.compile(
    r"\W*(?:(?:now|we|first|next),? )*(?:let|set|put|fix|suppose|assume|define|consider|where|here)\b"
)

# Reasons.
GIVES_A_REASON = _any(
    r"""(?:since|because|as|using|used?|recall|recalling)(?= *$)
    (?:facts?|used?|using|recall|recalling|noting) that(?= *$)
    (?:using|used?|by|from) the (?:[a-z-]+ )?(?:inequality|identity|bound|fact)(?= *$)"""
)
_A_GROUND = r"(?: (?:[a-z'-]+ ){0,3}(?:that|and|assumption|facts?|bound|inequality|condition))?(?= *$)"
NAMES_A_GROUND = _any(
    rf"(?:(?:follows|holds) (?:from|by)|(?:due|thanks|owing) to|in view of|us(?:e[sd]?|ing)){_A_GROUND}"
)
MAY_NAME_A_GROUND = _any(
    rf"(?:^\W*(?:from|by)|applying|plugging in|substituting|bounding|together with){_A_GROUND}"
)
"""Before an inequality, these give a reason too. Before an equation they may give a limit or a value."""
EXPLAINS = _any(
    r"(?:first|second|third|last|final|this|the|above) (?:in)?equality|(?:last|final) (?:step|line)|^here"
    r"|^this (?:follows|holds|uses)|^(?:(?:step|inequality|equality) )?\([a-z]\) (?:follows|holds|uses|is)"
)
"""A sentence with these words gives the reasons for the display before it."""
SETS_OUT = _any(
    r"(?:prove|proving|proof of|show|establish|verify|to see|to obtain|to get)(?: [a-z.]+){0,2} ?\(?§"
)
JUSTIFIES = re.compile(
    r"\W*(?:indeed|(?:we (?:will |now )?)?(?:prove|show) (?:this|it)\b"
    r"|to (?:see|prove|show|verify) (?:this|it)"
    r"|this (?:holds|is true|follows|is) (?:because|since|from))"
)
"""After these, what was just claimed or is named is yet to be shown."""
REDERIVES = _any(r"(?:retriev|recover|re-?deriv|re-?prov)(?:e|es|s|ing)?|(?:another|alternative) proof")
"""Beside these, the result that a step arrives at anew is no reason for it."""
THEOREMS = re.compile("pinsker|hoeffding|fano")
TUNES = _any(r"(?:optimi|minimi|maximi)[sz]\w+|optimal|best|balanc\w+|tun(?:e|ed|ing)|choos\w+|choice")
ROUTINE = _any(r"jensen\S*|cauchy\S*|h.?lder\S*|young\S*|triangle inequality|summing")
MAY_CHOOSE = _any(
    r"""(?:our|this|that|a suitable) choice|choice of @\d+|tun(?:e|ed|ing)
    optimal (?:choice|value|step|learning|tuning)
    (?:optimi|minimi|maximi)[sz]ing|optimi[sz]e|balanc(?:e|ing)|without loss|w\.?l\.?o\.?g|nothing to prove
    (?:is|are) (?:trivial|immediate|obvious)|(?:first|second|former|remaining|other) case|in the latter
    uniform (?:prior|distribution|weights|input)|balanced|equal(?:ly)? (?:sizes?|weights|likely|variances?)
    fair|binary|bernoulli|masks?|zero or one|one-hot|operator notation|(?:lag|(?:back)?shift) operators?"""
)
"""In or beside a step's sentence, these may give a letter a value or a range that no formula states."""
NAMES_A_SETTING = re.compile(
    r"\W*(?:in the [a-z-]+ (?:case|setting|regime)"
    r"|(?:under|with|for) (?!all|any|ev|each|th[eio]|assum|§|[^@,]*variables)[a-z]+ [a-z])[^@]*@0"
)
"""So may such an opening of its own sentence, as "under full participation" does."""
MAY_MIRROR = _any(
    r"""symmetr(?:y|ical)|symmetric(?!,? (?:and )?(?:positive|matri))|vanish(?:es)?|roles|reversed|undirected
    same (?:distribution|law|argument|computation|calculation)|ortho(?:gonal(?:ity)?|normal)
    perpendicular|pythagor\w+|cente?red|skew\S*|commut\w+|null ?space|idempotent
    projection matri(?:x|ces)|reversal|flips?"""
)
"""And these may make a step hold with either sign."""

CONTRASTS = re.compile(r"\W*(?:while|whereas) (?:the|for|in|under)\b")
"""A display after these is about something else than the one before."""

# Words that deny, hedge or limit a formula.
NEGATION = _any(
    r"""not|n't|never|no longer|unlike|rather than|instead of|fails?|false|cannot|nor|wrong|incorrect
    violat\w+|impossible|without(?! loss)|mistake|unclear|open (?:problem|question)|tempting"""
)
HEDGE = _any(
    r"""may(?! (?:be )?(?:assume|writ))|might|would|could|should|typically|usually|often|sometimes|ideally
    in practice|in general|e\.g\.|for (?:example|instance)|such as|say|regimes?|experiments?
    simulations?|either|or(?!,? equivalently)|otherwise|whether|approximately|roughly|informally
    intuitively|heuristically|conjecture|(?:check|verify|test)ing that
    (?<!add )(?<!sum )(?<!sums )(?<!adds )up to|ignoring|neglecting|dropping|omitting|sufficiently
    (?:large|small) enough|for (?:large|small)|eventually|asymptotically|for some|infinitely
    at least one|one of the following|et al\.?|§ assumes?|they assume|conditional(?:ly|ed) on
    (?:event|set of(?: \w+)*(?: @\d+)?|one) (?:that|on which|such that|where)|the event(?=\W*$)
    (?<!and )only (?:if|when)|for +to be|(?:exten[ds]|generali[sz])\w* (?:[a-z§]+ ){0,5}from
    (?:first|last|earliest|latest) (?:[a-z]+ ){1,2}(?:(?:on|at|in|for) which|when)|problem of finding
    (?:(?:set|number|fraction|class) of(?: [a-z]+)*|first)  +(?:such that|with|for which|satisfying)
    (?:region|neighbou?rhood|ball|interval) (?:on which|in which|where)
    (?:prior|previous|earlier|existing) (?:works?|analys[ei]s|results?|papers?)|in the literature
    hopes?|claimed|naive(?:ly)?|(?:leading|first) order,|absorbing|^\W*under (?:@\d+|the (?:null|alternative))
    ^\W*(?:on|inside) the (?:\w+ )?(?:set|ball|interval|region|boundary)
    indicator (?:\w+ )?(?:of|that)|^\W*(?:if|when|whenever) [^@,]*(?=,)"""
)
_COUNTED = "round|step|iteration|arm|index|indice|coordinate|sample|point|user|epoch"
LIMITS = re.compile(
    r"\s*(?:holds? )?(?:for (?!@|(?:brev|simpl|conven|short)"
    rf"|(?:all|any|every|each) (?:real |(?:integer|time|vector|{_COUNTED})s? )?@|all (?:{_COUNTED})s\W*$)"
    r"|on (?:the event|average)|in (?:expectation|probability|distribution|law)|given|with respect|w\.r\.t"
    r"|mod(?:ulo)?\b|within|near|outside|except|until|only|is (?:too|not)|imposed"
    r"|in the [\w, -]{1,30} case\b)"
)
"""Words after a hypothesis that narrow it in a way that is not read."""
CONFINES = re.compile(
    r"\s*(?:on|over|inside) (?:(?:the [a-z]+ )?@|the (?:\w+ )?(?:set|ball|interval|region|boundary))"
    r"|,?\s*(?:rounded|truncated|clipped|projected|normali[sz]ed|plus|minus)\b"
)
ROUGHLY = _any(r"up to (?:an? )?(?:constant|log|accuracy|error|precision|additive|multiplicative|lower)\w*")
_ALL = "all|any|each|every|the|an?"
_A_KIND = rf"(?:(?:{_ALL}) )?(?!(?:{_ALL}|time|this|given|fixed|single|arbitrary|data) )[a-z-]+"
SOME_ONLY = _any(
    rf"""(?:for|in|at|during) {_A_KIND} (?:{_COUNTED})s?|for (?:even|odd)|multiple of|whenever the
    (?:half|most|some|fraction) of the
    (?:{_COUNTED}) @\d+ (?:(?:in|at|for|on) which|with (?:an?|no)|where|when) [a-z]+"""
)
"""With these words, what is said of a member of a sequence is not said of every member."""
WEAKENS = _any(
    r"""or(?!,? equivalently)|otherwise|extend\w*|afterwards|elsewhere|for (?:some|most|odd|even)
    iff|if and only if|(?:exactly|precisely) (?:if|when)"""
)
"""Anywhere after a hypothesis in its sentence, these make it one case of several."""
AT_TIMES = re.compile(
    r",? ?(?:otherwise|else|is possible|w\.p\.|with (?:the remaining )?probability(?! one))(?!\w)"
)
"""Directly after a relation, these do so whatever its force."""
REFUTES = _any(
    r"(?:which|this|that) is (?:false|wrong|incorrect|absurd|impossible|not true)|(?:a )?contradict\w*"
)
"""After a formula, these say that it is not meant to hold."""
NAMES_AN_EVENT = re.compile(r"\b(?:probability|chance|likelihood) that $|\bthere (?:is|are|exists?) no ")
BY_CHANCE = _any(
    r"""with (?:high |overwhelming )?probability(?! one)|w\.h\.p\.?|w\.p\.?
    (?:on|under) (?:the|this|that) (?:good )?event"""
)
ON_AN_EVENT = _any(r"condition(?:ing|ed|al|ally)? on (?:the|this|that) (?:good )?event")
LOCATES = re.compile(r"[a-z] (?:where|for which|such that)")
"""As in "a region where f is convex"."""

# Conditions, and how far they reach in their sentence.
FOR_ALL = _any("for (?:all|any|every|each)")
AT_ALL_POINTS = _any("everywhere|pointwise|at every point")
SUCH_ONLY = re.compile(
    r"#(?!\d) (?:(?!satisf|hav|yield|impl|giv|tak|us)[a-z]+ing|that|which|whose|of|at|near|close|between"
    r"|except|other|larger?|smaller|small|greater|less|sufficiently|outside|inside|within"
    r"|(?:in|on) (?!the (?:domain|space|following|(?:[a-z]+ )?(?:set|interval) @))(?:the|an?))\b(?! @\d+-)"
    r"|#(?!\d) (?:below|above|satisfying|such that|for which) [a-z]+ [a-z]"
    r"|\b(?:small|large|even|odd|such|integer [a-z]+|number of [a-z]+) #(?!\d)"
    r"|#(?!\d).* there (?:is|exists?) (?:[a-z]+ ){0,3}@"
    r"|\b(?:neighbou?ring|adjacent|distinct|disjoint|orthogonal|unit|feasible|admissible"
    r"|bad|good|(?:sub-?|non-?)?optimal|(?:in)?consistent|(?:un)?successful|(?:in)?active|other)"
    r" (?:[a-z]+ )?#(?!\d)"
)
"""Words that limit the range of a "for all", whose formula is at the #."""
RESTRICTS = re.compile(r" ?(?:with|such that|satisfying|for which|that satisf(?:y|ies)) ")
"""Directly after a "for all", these words add to its range."""
SINGLES_OUT = re.compile(r"(?!\d),? (?:be )?(?:such that|with|for which|satisfying) ")
RANGE_IN_A_CONDITION = re.compile(r"\bif (?:(?!\bthen\b).)*? for (?:all|any|each|every) @\d+(?=,? then\b)")
OPENS_A_GLOSS, OPENS_A_GLOSS_ON_A_DISPLAY = re.compile(" ?, where ?"), re.compile(" ?,? where ?")
"""All the words between two formulas. A display may hold the comma itself."""
ENDS_A_CONDITION = re.compile(r"\W*(?:holds?\W*)?(?:then|and|we)\b(?!.*\b(?:otherwise|else)\b)")
COMMENTS = _any(
    r"""with equality|equality (?:holds|is)|which(?! (?:holds?|(?:is|are) (?:valid|true)))(?<!for which)
    and (?:the|this|hence|thus|so|therefore|if|when)|while|whereas|otherwise
    (?:where|since|as) (?:[a-z]+ ){0,6}(?:use[sd]?|appl(?:y|ied)|follows (?:from|by))(?= (?:[a-z]+ ){0,4}@)
    where @ (?:corresponds|recovers|gives|yields)"""
)
"""A condition after these words does not limit the formula before them."""
ANOTHER_CASE = re.compile(r"(?:;|\b(?:and|but|while|whereas),?) (?:if|when|for|in the case)\b")
ANOTHER_RANGE = re.compile(r"(?:;|\b(?:and|but|while|whereas),?) for @")
ELSE = _any("otherwise|else")
"""After its conclusion, these may end a condition."""
ENDS_A_CLAUSE = re.compile(r";|, (?:so|and|hence)")
EXCLUDES = _any("unless|except|trivial(?:ly)?|vacuous|nothing to (?:prove|show)|(?:is|are) (?:clear|obvious)")

# Definitions and values, and how long they last.
LOOKS_BACK = _any("where|by|upon")
"""After a display, these say that a value was put into it."""
CONSTRAINS = re.compile("such that|satisf|which|suppose|assum")
"""After these, an equation is a condition and no definition."""
MAKES_NOTATION = re.compile("defin|denot")
ALTERNATIVES = _any(
    r"we (?:\w+ )?(?:compare|recommend)|(?:other|different|possible|several) (?:choices?|values?|options?)"
)
"""A definition in a sentence with these words is one of several."""
AN_EXAMPLE = _any("examples?|special cases?|an instance")
"""And with these it ends with its paragraph."""
FIXES = _any("fix")
PUTS_IN = _any("(?:plugging(?: in)?|substituting|inserting)(?= *$)")
"""Before an equation for a letter, these give it a value. Before an inequality they give a reason."""
PICKS = _any("set|setting|choose|choosing|take|taking|pick|picking|choice|plugging|substituting|inserting")
BUILDS_A_SEQUENCE = re.compile("generat|produc|iterat|algorithm|defin|output|given by|§|be the")
"""Without these words, "let a_1, ..., a_n be" introduces a new sequence."""
UP_TO_A_LIMIT = re.compile(r" ?(?:to )?@")
"""In an algorithm, these after "t = 1" make it the start of a loop."""
IMPERATIVE = re.compile(r"\b(?:project|clip|normali[sz]e|truncate|perturb|pick) $")
"""In an algorithm, the symbol after such a word gets a value that no formula states."""
CHANGING = _any(r"(?:from )?line to line|each (?:occurrence|appearance)")
HERE_ONLY = _any(r"th(?:is|e present) (?:sub)?(?:section|chapter|proof|example)")
EVERYWHERE = _any(
    r"throughout|in what follows|from now on|henceforth|in the (?:sequel|rest|remainder)|always assume"
)
WHOLE_DOCUMENT = _any("paper|work|article|thesis|book|notes?|manuscript|always")
"""Without one of these, a special value that holds "throughout" ends with its section."""
NAMES_NO_METHOD = re.compile(
    "(?:proof|lemma|theorem|proposition|result|guarantee|bound|rate)s?|of|the|for|and|our|main|appendix|analysis"
    "|convergence|regret|theoretical|technical|auxiliary|key|useful|omitted|missing|deferred|corollary"
)
"""The words of a heading such as "Convergence analysis", under which the earlier method is still meant."""
SEVERAL_LAWS = _any("marginals?|densit(?:y|ies)|distributions?|laws|mass functions|prior|posterior")
A_PROJECTION = re.compile(r"Pi|P|\\mathcal\{P\}|(?:\\\w+\{)?[Pp]roj\}?")
"""Its name, in a text that speaks of projections."""
LOG_BASE = re.compile(
    r"\blog(?:arithm)?s?\b[^.]{0,50}?\bbase[ -](?:of )?(?:@(\d+)|(2|two|10))"
    r"|\bbase[ -](?:@(\d+)|(2|two|10)) log|\bbinary logarithm|\blogarithms are binary"
    r"|\b(?:entrop|information)[^.]*\bin bits\b"
)

# The statement of a theorem.
PLAIN = re.compile(
    "for|all|any|every|each|let|be|an?|and|then|we|have|it|holds?|that|the|following|if|where|is|are|with|one"
    "|has|real|numbers?|positive|integers?|suppose|assume|also|moreover|furthermore|in|particular|true|such"
)
"""The words of a theorem that hide no hypothesis."""
KINDS = re.compile(
    "random|variables?|valued|functions?|vectors?|matri(?:x|ces)|sets?|events?|measures?|distributions?|points?"
    "|sequences?|constants?|scalars?|arbitrary|two|three|four|non|negative|nonnegative|convex|independent|on|given"
)
"""The other words with which a theorem may introduce a symbol that stands for anything of its kind."""
QUALITIES = {
    "positive": ">", "nonnegative": ">=", "non-negative": ">=", "negative": "<", "integer": "=",
    "convex": "convex", "independent": "independent", "distribution": "distribution",
}  # fmt: skip
"""The words that limit a symbol, each with the kind of formula that says as much."""
LIMITING = re.compile(
    rf"\b({'|'.join(QUALITIES)}|non|(?<!real[ -])valued|on|in(?! particular)|it is|measure|set)s?\b"
)
PRONOUNS = _any(
    "it(?! holds| follows)|its|they|them|their|both|former|latter|these|th(?:is|e) (?:number|function)"
)
IN_PARTICULAR = re.compile(r"\W*(?:in particular|consequently|as a consequence)")
GLOSSES = re.compile(r"\W*(?:here|where)\b")
OTHER_HALF = re.compile("otherwise|converse")
A_PART = re.compile(r"\(?(?:[a-e]|i+|iv)\)")
ONE_OF = _any(r"(?:one|any|some|none) of|cases|equivalent|either")
OR_ELSE = re.compile(r"^\W*or\b|\bor\W*$")
"""Before a list, and in one of its items, these make the items alternatives."""
LAST_CLAUSE = re.compile(r"^(?!\W*(?:let|suppose|assume|define|fix|consider)\b).*@\d+, (?!and\b)([^,]*)$")

# Assumptions that are called on by name.
SETS_ASIDE = re.compile(
    r"§ or|or \w+ §|\b(?:replac|avoid|drop|relax|weaken|remov)\w*|\b(?:but|except|only)\b"
    r"|assumptions? \S+ (?:of|in) §|@\d+\W* (?:and|while|whereas),? under"
)
"""An assumption that is named beside these words is not thereby in force."""
ADDS = _any("in addition|additionally|further(?:more)?|moreover|also|if")
"""After a conclusion, these bring in a hypothesis for a second one."""
SELECTS = re.compile(r"\b(?:cases?|regimes?|non-?(?:convex|smooth)|without|under)")
"""In a title or a heading, these suggest that not every assumption holds everywhere."""
THROUGH = r"[-\u2013\u2014]+|to|through"
_NUMBERED = r"\(?(?:§|[a-z]?\d+(?:\.\d+)*)\)?"
LISTS_ASSUMPTIONS = re.compile(rf"\bassumptions? ({_NUMBERED}(?:(?:[, ]|and|{THROUGH})+{_NUMBERED})*)")
ALL_ASSUMPTIONS = _any(
    r"under (?:all )?(?:the|our) (?:(?:above|standing|preceding) assumptions|assumptions above)"
)
TAKES_OVER = re.compile(
    r"\b(?:under|in|assume|with) the (?:same )?(?:assumptions?|conditions?|hypothes[ei]s|setting)"
    r" (?:of|in|as(?: in)?) (?:[a-z.]+ ?)?§"
)
"""After these, the hypotheses of the theorem that is named hold too."""
NAMES_A_HYPOTHESIS = re.compile(r"assumption|hypothes|condition|§|\([a-z]?\d\)|\b[a-z]\d\b")

# The course of a proof: its ends, cases, induction and contradiction.
PROOF_OF = re.compile(r"\bproofs? (?:of|for)\b|\b(?:now|to) prove\b")
PROVED_ELSEWHERE = _any(r"see|appendix|supplement\w*|omit\w*|defer\w*|immediate|trivial|follows")
_PROOF = r"\s*(?:Sketch of (?:the )?[Pp]roof|Proof(?: \(?(?:[Ss]ketch|[Oo]utline|[Ii]dea)\)?)?)"
START_OF_A_PROOF = re.compile(
    rf"{_PROOF}(?:[.:]|\s*$| of (?:[A-Z][a-z]+\.?\s*[A-Z\d.]*|the (?:main )?[a-z]+[.:])|(?= [A-Z][a-z]))"
)
TITLE_OF_A_PROOF = re.compile(rf"{_PROOF}\W*")
END_OF_A_PROOF = re.compile(
    r"∎|\bQ\.?E\.?D\b\.?|\b(?:complet|conclud|finish|end)(?:es|s|ing) the proof[^.]*\.|proof is complete\."
    r"|(?=\bRemark\b)"
)
"""These three are matched against the words as they are typed."""
A_CASE = re.compile(r"\b(?:consider\b[^;]*$|case\b)")
NEW_CASE = re.compile(
    r"\W*(?:(?:in )?(?:the )?(?:sub)?case\b|otherwise|conversely|else\b|now (?:suppose|assume)"
    r"|(?:now |next,? )?(?:suppose|assume)(?: now)? instead|on the other hand,? (?:if|suppose|assume)"
    r"|in the (?!general|latter|former|same|worst|best|average|present)[\w, -]{1,30} case,"
    r"|(?:(?:we|let us|first|second|now|next|then|finally),? )*"
    r"(?:consider|treat|handle|turn to|(?:start|begin|deal) with)(?: first| now| next)? the (?!general)"
    r"(?:[a-z-]+ )?case\b|for the case\b|the (?:second|third|other|last) (?:one|choice|option) is\b"
    r"|part (?:[a-e1-5]|i+|iv) ?[:.]|(?:first|second|alternative|another) proof\b|regime (?:\d|i+)\b"
    r"|(?:proof of )?(?:the )?(?:achievability|converse|direct part|necessity|sufficiency"
    r"|(?:upper|lower) bound)(?: proof| part)? ?(?:[:.]|$)|proof of (?:part )?\((?:[a-e1-5]|i+)\)"
    r"|for the [a-z-]+ (?:mechanism|method|distribution|loss|channel|estimator|model),"
    r"|(?:base|induct\w+) (?:case|step)|for the (?:converse|second|other)|(?:experiment|scenario)\W?\d)"
)
OPENS_WITH_A_CASE = re.compile(r"\W*(?:(?:now|first|next|then|finally|but),? )?(?:if|when)\b")
TURNS_TO_A_CASE = _any("cases?|if|when|whenever|otherwise|suppose|assume|assuming")
"""Between the rows of a display."""
NARROWS_A_PROOF = _any(
    r"""(?:suppose|assume|assuming)(?! (?:for|by|towards?|to the|on the)\b)(?!.*without loss)
    (?:the|this) case (?:where|when|that|in which)|restrict (?:ourselves|attention)"""
)
END_OF_CASES = _any(
    r"""(?:in|for) (?:both|either|all|any|each|every)(?: of the)?(?: \w+)? cases?
    (?:combining|putting) (?:the|these|both|all)(?: \w+)? cases|altogether
    (?:to|for|in|consider) the general case"""
)
SUMS_UP = _any(
    r"""putting (?:[a-z]+ ){0,3}together|combining (?:the above|these|everything|both|all)|overall
    in (?:summary|conclusion)|to (?:sum up|conclude|summari[sz]e)|^\W*step \d"""
)
CONCLUDES = re.compile(r"\W*(?:therefore|thus|hence|consequently|finally|we conclude)\b")
"""With those words, or with these at the start of a paragraph, the last of several cases may be over."""
MOVES_ON = re.compile(
    r"^\W*(?:\(?(?:[b-e]|i{2,3}|iv)\)|finally|if not|(?:suppose|assume) (?:now|next|finally|the claim))"
    r"|\b(?:converse|on the other hand|(?:reverse|other|opposite) direction"
    r"|it remains|this fails|other values|without this|(?:lift|remove) th(?:is|e))\b"
    r"|\b(?:(?<!of )general|arbitrary|remaining|drop|trivial|obvious|is clear|nothing to|are done"
    r"|contradict\w*|absurd|impossible|instead|(?:second|last|other|next) (?:claim|part|statement|phase))\b"
)
"""With such a sentence, what was supposed for the sake of an argument may be over."""
BY_INDUCTION = re.compile(r"(?:induct|индукци|récurrence)\w*(?: (?:on|over|in|по|sur) @(\d+))?")
HOLDS_FOR = re.compile(
    r"\b(?:suppose|assume|assuming|предположим|допустим),? (?:now |inductively |that |что )*"
    r"(?P<what>it|this|оно|утверждение|(?:th(?:e|is) )?(?:claim|statement|result|lemma|theorem|bound"
    r"|(?:in)?equality|equation|identity|formula)?(?: ?\(?§\)?)?)"
    r" (?:holds|is (?:true|valid)|верно) (?:for|at|для) "
    r"(?:some |a given |a fixed |некоторого )?(?:step |round |iteration |time |integer )?@(?P<at>\d+)"
)
INDUCTION_HYPOTHESIS = _any(r"induct\w+ (?:hypothesis|assumption)")
FOR_CONTRADICTION = _any(
    r"""(?:for|by|towards?|sake of|way of) (?:a )?contradiction|(?:to|on) the contrary
    (?:suppose|assume) (?:not|(?:that )?the \w+ (?:fails|is false))
    (?:suppose|assume|if) (?:that )?such an? \w+ exist(?:s|ed)"""
)
UNREAL = _any("could|would")
CONTRADICTION = _any(r"contradict\w*|absurd|impossible|no such|this cannot be")

# Words about a symbol: "let @0 be WORDS", "@0 is WORDS" or "WORDS @0".
Trait = Literal[
    "positive", "nonpositive", "signed", "nonnegative", "negative", "real", "integer", "count",
    "probability", "number", "vector",
    "matrix", "object", "function", "set", "event", "random", "fixed", "iterate", "distribution", "varying",
]  # fmt: skip
TRAITS: dict[Trait, re.Pattern[str]] = {
    "positive": _any(
        r"""positive(?! (?:semi|definite|part|operator|matri|measure|label|class|example|correl))"""
    ),
    "nonnegative": _any(r"non-?negative(?! definite)"),
    "nonpositive": _any("non-?positive"),
    "signed": _any(r"signs?|signed|rademacher|noise|eigenvalues?|errors? terms?|residuals?"),
    "negative": _any(r"negative(?= (?:real|number|integer|constant)|$)"),
    "real": _any(r"reals?(?: numbers?)?$|real numbers?"),
    "integer": _any(r"integers?$|natural numbers?$"),
    "count": _any(r"^(?:the )?(?:total )?number of"),
    "probability": _any(r"(?<!log )probabilit(?:y|ies)$"),
    "number": _any(r"(?:scalars?|(?<!complex )numbers?|constants?|reals?|integers?|step ?-?sizes?|rates?)$"),
    "vector": _any(r"(?:eigen)?vectors?$"),
    "matrix": _any(r"matri(?:x|ces)$|(?:semi-?)?definite$|symmetric$|invertible$|hessian$|covariance$"),
    "object": _any(
        r"""operators?$|complex(?: numbers?)?$|complex-valued|tensors?$|permutations?$|group elements?$
        quaternions?$|project(?:ion|or)s?$|quantum states?$"""
    ),
    "function": _any(
        r"""(?:functions?|functionals?|maps?|mappings?|densit(?:y|ies)|c\.?d\.?f\.?|polic(?:y|ies))$|measures?$
        (?:@\d+-)?(?:convex|concave|smooth|differentiable|lipschitz|strongly-convex)$
        (?:@\d+-)?(?:convex|concave|smooth|lipschitz) (?:loss|objective|cost)(?:e?s)?$"""
    ),
    "set": _any(r"(?:(?:sub|co)?set|alphabet|subspace|(?:sub|an? |finite |abelian |additive )group)s?$"),
    "event": _any(r"events?$"),
    "random": _any(
        r"""random|^(?:computed|drawn|sampled|chosen|estimated|a function)|stopping time|noisy
        noise|stochastic|rademacher|gaussian|first time|data-dependent|i\.i\.d\.|independent"""
    ),
    "varying": _any(
        r"""adaptive(?:ly)?|empirical|sample (?:mean|average|variance)|estimators?|hitting time
        (?:un)?correlated
        (?:bernoulli|binomial|poisson|normal|uniform|exponential)(?= variables?$|$)|distributed|outcomes?$"""
    ),
    "fixed": _any(r"constants?|fixed|deterministic|non-?random"),
    "iterate": _any(r"iterates?$|approximations?$|estimates? at|points?$|step ?-?sizes?$|block"),
    "distribution": _any(r"mass functions?$|p\.?m\.?f\.?s?$|probability (?:distributions?|vectors?)$"),
}  # fmt: skip
_LIST = r"@\d+(?:(?:,? and |, ?)@\d+)*"
_STOP = (
    "of|in|on|with|that|which|such|for|from|to|and|where|whose|satisfying|under|by|at|over|as|if|so|let|then"
    "|given|when|since|onto|into|between|along|we|it|its|is|are|has|have|there|they|hence|thus|therefore|but"
)
_WORD = rf"(?!(?:{_STOP})\b)(?:[a-z][a-z.-]*[a-z]|a|@\d+-[a-z]+)"
_AND = r",? and (?!(?:write|define|denote|set|put|fix|consider|suppose|assume|take|choose|we)\b)"
_MORE = rf"(?!(?:the|this|their|each|every)\b){_WORD}"
DESCRIBED = re.compile(
    rf"({_LIST}) (?:(?:be|is|are|denotes?|to be) |(?=an? |the ))({_WORD}(?:(?:{_AND}|,? ){_MORE})*(?: of)?)"
)
PLURAL = re.compile(r"(?:[^s]s|i\.i\.d\.?)$")
ADJECTIVE = re.compile(r"\b(?:positive|non-?negative|real|independent|convex|concave|fixed|random)$")
RESPECTIVELY = _any(r"respectively|resp\.?")
AND_ANOTHER = re.compile(r"[a-z -]* and (?:the|an?) (?:[a-z-]+ ?){1,4}(?:[.,]|$)")
TAKES_BACK = re.compile(r",? or (?:zero|equal|negative)| (?:if|iff|when|whenever)\b| [a-z]+ divided")
"""After a description, these words undo it or make it a definition."""
BOUNDED_BY_NATURE = _any("condition number|ratio|indicators?|bits?")
ENDS_A_BOUND = re.compile(r"\s*(?:$|[.,;:)]|(?:and|for|then|we|almost|so|by|since)\b)")
SINGULAR = re.compile(r"^ (?:is|denotes)\b|^ (?:to )?(?:be |denote )?an? ")
"""After a list of formulas, these words speak of one thing."""
NAMES = re.compile(rf"\b(?:denote by|write) ({_LIST}) (?:for )?({_WORD}(?:,? {_WORD})*(?: of)?)")
SIZED = re.compile(rf"({_LIST}) (?:be|is|are) (?:both |all )?@(\d+)(?![\d-])")
VALUED, INTEGER_VALUED = re.compile(r"@(\d+)-valued"), re.compile("integer[ -]valued")
OPTIMAL = re.compile(
    r"@(?P<point>\d+) (?:(?:be|is|for|denotes?) (?:an?|the|any) (?:global |unique )?|that |which )?"
    r"(?P<sense>min|max)imi[sz](?:er of|es?) (?:(?!of|to)[a-z]+ ){0,4}@(?P<goal>\d+)"
    r"(?: (?:over|on|in) (?:[a-z]+ ){0,3}@(?P<within>\d+)"
    r"|(?= over the (?:whole )?domain|\s*(?:$|[.;:)]|,? and\b|, (?!where|subject|restrict|such|over|among))))"
)
_S, _A = r"@(?P<s>\d+)", r"@(?P<a>\d+)"
_ADJECTIVES = (
    r"real|real-valued|@\d+-valued|random|independent|square|bounded|discrete|continuous|measurable|integrable"
    r"|standard|gaussian|normal|bernoulli|rademacher|(?:@\d+-)?sub-?gaussian|zero-mean|centred|symmetric"
    r"|positive|non-?negative|invertible|closed|proper|fixed|arbitrary|differentiable|twice(?:-differentiable)?"
    r"|continuously|strictly|mutually|monotonically|convex|concave|increasing|non-?decreasing"
    r"|(?:@\d+-)?(?:smooth|lipschitz|strongly.convex)"
)
_NOUNS = (
    "variables?|vectors?|noise|functions?|matri(?:x|ces)|loss(?:es)?|objectives?|costs?|samples|copies|events"
)
_USUAL_WORDS = rf"an?|the|any|every|each|all|some|two|both|also|be|and|{_ADJECTIVES}|{_NOUNS}"
USUAL = re.compile(rf"{_USUAL_WORDS}|consider|for|given|minimi[sz]e")
"""The words that leave the meaning of a word beside them alone."""
_CLASS = r"smooth|lipschitz|strongly.convex"
_ALIKE = r"i\.?i\.?d\b\.?|independent(?:ly)?,? (?:and )?identically.distributed"
_BY = r"\b(?:by|from|using|uses?|used|due to)"
_QUALITY_NOUNS = {
    "convexity": "convex", "strong convexity": "strongly convex", "concavity": "concave",
    "smoothness": "smooth", "lipschitzness": "lipschitz", "lipschitz continuity": "lipschitz",
    "independence": "independent",
}  # fmt: skip
PARAPHRASES = {
    re.compile(pattern): wording
    for pattern, wording in {
        r"(@\d+)'s\b": r"\1",
        r"\b(is|are) (?:assumed|supposed) to be\b": r"\1",
        r"\b(be|is) a sequence of\b": r"\1 each",
        r"lipschitz[ -]continuous": "lipschitz",
        r"lipschitz(?:ly)?[ -](?:smooth|(?:continuously )?differentiable)|gradient[ -]lipschitz": "smooth",
        rf"(?<![\w-])({_CLASS})( functions?| gradients?)? with (?:(?:{_CLASS}|smoothness) )?"
        r"(?:constant|parameter|modulus) (@\d+)": r"\3-\1\2",
        r"(@\d+) (?:has|have) (?:an? )?(@\d+)-lipschitz gradients?": r"\1 is \2-smooth",
        r",? (?:and has|with) (?:an? )?(@\d+)-lipschitz gradients?": r" and \1-smooth",
        r",? (?:and (?:that )?its|whose) gradient (?:@\d+ )?is (@\d+)-lipschitz": r" and \1-smooth",
        rf"\bthe gradients? of (?:(?:the|each|every|all|{_NOUNS}) )*(@\d+) (is|are) (@\d+)-lipschitz": (
            r"\1 \2 \3-smooth"
        ),
        rf"\bwith ({_LIST}) (?=(?:independent|convex)\W*$)": r"and \1 are ",
        rf"(?:drawn|sampled|chosen|generated) (?:{_ALIKE}|independently)|{_ALIKE}": "independent random",
        r"\b(be|are) (?:two|three|four|@\d+) (?=independent)": r"\1 ",
        r"\ban independent (?:random )?copy of\b|\bindependent from(?= @)": "independent of",
        r"\b(independent (?:random )?copies) of @\d+": r"\1",
        r"\b(?:zero.mean|mean.zero|cente?red(?= random| independent| gaussian))\b": "zero-mean",
        r"\b(with|and|has|have) (?:(?:an?|finite|common|the same) )?(?:expectation|expected value|mean)"
        r"(?= @| zero)": r"\1 mean",
        r"\b(with|and|has|have) (?:an?|finite|common|the same) variance(?= @)": r"\1 variance",
        r"(variables?) (?:taking values in|that takes? values in|with values in|supported (?:on|in)"
        r"|bounded in|in) (?=@)": r"\1 and takes values in ",
        r"\b(?:lies?|takes? values) in (?:the interval )?(?=@)": "takes values in ",
        rf"\b({_ADJECTIVES}) and (?=(?:{_ADJECTIVES})(?![\w-]))": r"\1, ",
        **{
            rf"{_BY} (?:the )?((?:@\d+-)?){noun} of (?:the )?(@\d+)(?!-)": rf"since \2 is \1{adjective}"
            for noun, adjective in _QUALITY_NOUNS.items()
        },
    }.items()
}
"""Other wordings of a notion, each with the one that the patterns below know. They are applied in turn."""
PROPERTIES = {
    "convex": "convex", "concave": "concave", "increasing": "increasing", "nondecreasing": "increasing",
    "non-decreasing": "increasing", "smooth": "smooth", "lipschitz": "lipschitz",
    "independent": "independent", "strongly convex": "strongly_convex", "strongly-convex": "strongly_convex",
}  # fmt: skip
"""Words for what the theories know of functions and of random variables."""
APPEALS = {
    re.compile(
        rf"(?:{_BY}|\band|[({{]) ?(?:the )?(?:\S+-)?{noun}(?! of (?!@|\$|the (?:loss|objective)))"
    ): PROPERTIES[adjective]
    for noun, adjective in _QUALITY_NOUNS.items()
}
"""Words such as "by smoothness", which call on what was assumed before."""
WITH_A_CONSTANT = re.compile(r"(?:@(\d+)-)?(.*)")
BECAUSE = rf"\b(?:since|because) (?:(?:{_USUAL_WORDS}) ){{{{0,3}}}}@{{0}} (?:is|are|has|have)\b"
"""With the number of a formula put in: what is said of that is a reason."""
_IS = rf"(?:be|is|are)(?:,? (?:{_USUAL_WORDS}))*?,?"
_HAS = rf"(?:(?:{_IS} (?:on @\d+ )?)?with|has|have)"
_A_MEAN = r"(?:(?:mean (?:zero|@\d+)|zero-mean) and )?"
_BERNOULLI = "0 <= s, s <= 1, s^2 = s, E(s) = a, E(s^2) = a, E(exp(t*s)) = 1 - a + a*exp(t)"
LAWS = {
    (re.compile(name), count): meaning
    for name, count, meaning in (
        ("n|normal", 2, "E(s) = a, Var(s) = b, E(exp(t*s)) = exp(a*t + b*t^2/2)"),
        ("ber|bern|bernoulli", 1, _BERNOULLI),
        ("bin|binom|binomial", 2, "0 <= s, s <= a, E(s) = a*b, Var(s) = a*b*(1 - b)"),
        ("poi|pois|poisson", 1, "0 <= s, E(s) = a, Var(s) = a, E(exp(t*s)) = exp(a*(exp(t) - 1))"),
        ("lap|laplace", 1, "E(s) = 0, E(abs(s)) = a, Var(s) = 2*a^2"),
    )
}
"""What `s \\sim Name(a, b)` says, by the name and the number of parameters. It holds for every t."""
IID = re.compile(r"i\W*i\W*d")
NOTIONS = {
    re.compile(pattern): meaning
    for pattern, meaning in {
        rf"{_S} {_IS} with (?:an? )?(?:unique |global )?minimi[sz]er {_A}": "minimizes(a, s)",
        rf"{_S} (?:{_IS}|{_HAS}) zero-mean": "E(s) = 0",
        rf"{_S} {_HAS} mean {_A}": "E(s) = a",
        rf"{_S} {_HAS} {_A_MEAN}variance {_A}": "Var(s) = a",
        rf"{_S} {_HAS} {_A_MEAN}standard deviation {_A}": "Var(s) = a^2",
        rf"{_S} {_IS} rademacher (?:random )?variables?": "E(s) = 0, s^2 = 1",
        rf"{_S} {_IS} bernoulli (?:random )?variables? with (?:parameter|mean) {_A}": _BERNOULLI,
        rf"{_S} (?:{_IS} and )?takes values in {_A}": "within",
        rf"{_S} {_IS} symmetric(?= matri| positive| and|,|\W*$)": "symmetric",
        rf"{_S} {_IS} positive.(?:semi.?)?definite": "psd",
    }.items()
}
"""What words say of the symbol s, with a constant or a set a: in plain text, or as the kind of a matrix."""
OF_GRADIENTS = {re.compile(rf"{_S} (?:be|is|are) {_A}-lipschitz"): "smooth(s, a)"}
"""Likewise where the formula is the gradient of s."""
CLAUSE_START = re.compile(
    r"(?:^|\b(?:let|that|suppose|assume|where|if|since|because|consider) |[,;] )"
    rf"(?:the (?:(?!between|of)[a-z]+ ){{1,2}}|(?:(?:{_USUAL_WORDS}),? )*)"
    r"(?:@\d+,? (?:and )?)*$"
)
CLAUSE_END = re.compile(
    rf"(?: (?:{_USUAL_WORDS}|positive (?:semi.?)?definite))*?"
    r"\s*(?:$|[.;:)]|,? and (?!non)|, (?:i\.e|that is|then|we|so)\b|for (?:all|every|each|some) )"
)
"""Words are taken for a notion only if they fill their clause, with nothing that may narrow it."""
KIND_END = re.compile(
    rf"{CLAUSE_END.pattern}"
    r"|(?: positive (?:semi.?)?definite)? matri(?:x|ces),? (?:with|such that|satisfying) @"
)
"""Likewise for the kind of a matrix, which a further condition leaves as it is."""
_GIVEN = r"given (?:@\d+|the|all)|condition(?:al|ally|ed|ing)|prior|@\d+ is (?:drawn|sampled) from the"
CONDITIONAL = _any(_GIVEN)
ENDS_A_LAW = re.compile(
    r"\s*(?:$|[.,;:)]|(?:and|be|for|where|with|independent\w*|random|then)\b)"
    r"(?!.*\b(?:if|when|truncated|clipped|restricted|rounded)\b)"
)
LAW_NAME = re.compile(r"(?:\\(?:math[a-z]+|operatorname|text[a-z]*) ?\{)?([A-Za-z]+)\}?")
BELONGS = re.compile(
    r"\b(?:of|on|in|to|from|by|at|than|between|associated with) $|\b(?:of|between) @\d+ and $"
    r"|(?<!each )(?<!all )(?<!both )\bof "
    rf"(?:(?:the|each|every|any|an?|our) (?:[a-z-]+ ){{0,2}}|(?:{_NOUNS}) )$"
)
"""A symbol after these words is not what the verb is about, as in "the domain of the function f is"."""
NARROWS = re.compile(
    r" (?:(?:in|on|over|around|near|at|along|under) "
    r"(?!@|(?:its|the|an?) (?:[a-z]+ ){0,2}(?:domain|space|set @)"
    r"|its first|this|that|what|assumption|the (?:sense|rest|following))|in @\d+[ -]norm)"
)
"""After a property, these words limit it."""
AT_A_PLACE = re.compile(r" (?:on|over|in) @(\d+)")
IN_AN_ARGUMENT, OF_AN_ARGUMENT = re.compile(r" in @(\d+)"), re.compile(r"(?: in)? @(\d+)")
"""As after "convex", and after "a convex function of"."""
RELATIVE = re.compile("with respect|within")
MAY_BE_NARROWED = re.compile("convex|concave|smooth|lipschitz|increasing|independent")
"""The properties that such words limit."""
A_RATE = re.compile(r" \w+ per\b")
"""After "the number of", these show that it need not be an integer."""
WITHHOLDS = re.compile(r"\b(?:not|no|somewhere|inverse|possibly)\b")
"""A description with one of these gives nothing."""
UNUSUAL = _any(rf"{_GIVEN}|complex|hermitian|(?:entry|element|component).?wise")
INTRODUCED = r"\b(?:let|define|denote by) @{0}\b|@{0} (?:denotes|be) "
RANGES = r"\b(?:let|fix|for (?:all|any|every|each)) @{0}\b"
"""Each with the number of a formula put in."""
A_CLASS = re.compile(r"@(\d+)-(?:smooth|lipschitz|strongly)")
NAMED = re.compile(rf"((?:{_WORD},? ){{1,5}})({_LIST})(?!-)")
FROM_AN_ARTICLE = re.compile(r".* (?=(?:an?|the|any|every|each) )")
"""What stands before the words that describe a symbol."""
FULL_SUPPORT = _any(r"(?:with|have|has|of) full support|(?:that|which) (?:is|are) (?:strictly )?positive")
ALPHABET = re.compile(r"\b(?:on|over) (?:[a-z]+ ){0,4}@(\d+)")
INDEPENDENT_OF = re.compile(
    r"(?<!, )(?<!and )@(\d+) (?:is |are |be )?independent (?:of|from) @(\d+)(?! ?(?:given|cond))"
)
MAY_BE_NEGATIVE = re.compile(
    rf"({_LIST}) (?:may|can|might) be (?:negative|zero)|({_LIST}) (?:have|has|of) \w+ signs?"
)
BENIGN = re.compile(
    r"be|an?|of|any|some|arbitrary|fixed|given|random|variables?|functions?|differentiable|measurable"
    r"|both|all|each|finite|sequences?|parameters?|points?|m..imi[sz]er"
    r"|convex|concave|increasing|non|decreasing|independent|smooth|lipschitz|strongly"
)
"""Words of a description that hide no property."""
DEPENDS = re.compile(rf"({_LIST}) (?:\w+ )?depends? on")
_MOMENT = "mean|expect|varian|covarian|moment|standard|probab|law|distrib|densit|entrop|dimension|size|param"
_OF_A_LAW = "mean|variance|expectation|distribution|law|prior"
_HAPPENINGS = "times|successes|heads|tails|mistakes|pulls|visits"
HINTS_AT_CHANCE = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:draws?|drawing|sample|sampling|toss|flip) ({_LIST})(?! [a-z-]*s\b)",
        rf"({_LIST}) (?:has|have|with|follows?) (?:\w+ )?(?:{_OF_A_LAW})\b",
        rf"({_LIST}) (?:be|is|are|denotes?) the number of (?:{_HAPPENINGS})",
        rf"({_LIST}) (?:be|is|are|denotes?) (?![^@,]*(?:{_MOMENT}|number|bound))[^@,]* of (?:an?|the) random",
    )
]
"""What is said of a symbol that suggests that it is random."""
WITHIN = re.compile(rf"({_LIST}) in (?:the [a-z]+ )?@(\d+)")
RENAMES = re.compile(
    rf"(?:^\W*|\b(?:here|now|where|and),? )({_LIST}) (?:now |will )?(?:denotes?|stands? for|refers? to)"
)
_CHANGE = "doubl|halv|tripl|quadrupl|rescal|enlarg"
_NO_QUANTITY = r"(?!(?:[a-z]+ )?(?:side|inequalit|equa|identit|sum|bound|term|trick|§))"
CHANGES = _any(
    rf"""(?:{_CHANGE})(?:e|es|ing) (?:(?:the|this|our|its) {_NO_QUANTITY}[a-z]+|@\d+)
    (?:is|are|be|been|gets?) (?:now |then )?(?:{_CHANGE})ed|(?:with|using|an?|the) (?:doubled|halved)
    (?:with|using|use|take|taking|at) (?:twice|half|double) (?:the|this|that)
    (?:twice|half) as (?:large|big|long)(?! as)|@\d+ be a (?:new|fresh)
    (?:decreas|increas|shrink|reduc)(?:e|ing)? (?:@\d+|(?:the|our) (?:step|learning|noise)\w*)
    (?:replac(?:e|ing)|optimi[sz](?:e|ing) over|we (?:then |now )?(?:clip|normali[sz]e)) @\d+
    instead (?:refer to|call|use|let|define|take) @\d+(?= (?:as|the|for|to|denote|be) [a-z])
    @\d+ is (?:reduced|increased|decreased)|with a (?:smaller|larger) (?:step|learning)\w*"""
)
"""Words that give a quantity a new value, with no formula for it."""
BOUNDS = {
    "bounded by": "<=",
    "upper bounded by": "<=",
    "bounded above by": "<=",
    "lower bounded by": ">=",
    "bounded below by": ">=",
    "an upper bound on": ">=",
    "a lower bound on": "<=",
    "no larger than": "<=",
    "no greater than": "<=",
    "no smaller than": ">=",
    "no less than": ">=",
    "at least": ">=",
    "at most": "<=",
    "greater than": ">",
    "larger than": ">",
    "less than": "<",
    "smaller than": "<",
}
BOUNDED = re.compile(
    rf"(?:(?={_LIST} are)(?:@\d+(?:,? and |, ?))*)?@(\d+) (?:is|be|are) ({'|'.join(BOUNDS)}) @(\d+)"
)
LIMITS_AN_EXTREMUM = _any("over|among|subject to|feasible|constrain\\w*|restricted|ranges|runs")
"""As in "where the minimum is over the ball"."""
BEFORE_A_FLOOR = re.compile(
    r"(?:^\W*|\b(?:let|suppose|assume|that|and|if|where|since|because|as)|[,:;]) ?"
    r"(?:the (?:[a-z]+ )?function |the objective )?$"
)
"""So f is the subject, unlike in "the Hessian of f is bounded below"."""
NARROWS_A_FLOOR = _any("on|over|near|within|inside|outside|along|locally|in expectation|probability")
HAS_A_FLOOR = re.compile(
    r"@(\d+) (?:is|be) (?:(?:@\d+-)?(?:strongly |non-?)?(?:smooth|convex|differentiable),? (?:and )?)*"
    r"(?:bounded (?:from )?below|lower.bounded) by @(\d+)"
)

# Words about a matrix.
NAMES_THE_IDENTITY = re.compile(r"identit|\bunit\b")
OTHER_MEANING = re.compile(
    r"pseudo.?inverse|(?:generali[sz]ed|left|right).inverse|penrose|cholesky|normali[sz]ed trace"
    r"|(?:entry|element|component|coordinate).?wise|absolute entry"
    r"|eigenvalue[^.]* (?:modulus|magnitude|absolute)"
    r"|(?:non.?zero|non.?trivial|positive|second \w+) eigenvalue"
)
"""With these, an inverse, a root, a norm, a trace or an eigenvalue may not be the usual one."""
OTHER_KIND = re.compile(
    r"^(?=.*matri).*(?:indefinite|not necessarily (?:symmetric|positive))"
    r"|(?:monotone|non-?linear|set-valued|multi-?valued|non-?expansive) (?:operator|map)"
)
OTHER_ORDER = re.compile(r"majori[sz]|restricted to|subspace")
NARROWS_A_KIND = re.compile(r"\s*(?:holds? )?(?:on|over|along|up to|in expectation|for (?:\w+ )?large)\b")
AT_SOME_INDICES = re.compile(r"\b(?:some|exists?|large)\b")
"""With these three, a kind or an order of matrices may hold only on a subspace, or at some indices."""

# What a whole document speaks of, which decides how some notation is read.
TOPICS = {
    "entropy": _any("entrop(?:y|ies)|mutual information"),
    "quantum entropy": _any("(?:von neumann|quantum) (?:relative )?entrop(?:y|ies)"),
    "continuous entropy": _any("(?:gaussian|continuous) random [^.]* entropy"),
    "differential entropy": _any("differential entrop(?:y|ies)"),
    "other norms": _any("(?:any|arbitrary|general|dual) norms?|normed|banach"),
    "kets": _any("quantum|qubits?|hermitian|kets?|wave ?functions?|complex"),
    "fractional parts": _any("fractional parts?"),
    "nonconvexity": re.compile(r"concave|non-?convex|weakly.convex|clarke|fr.chet"),
    "projections": _any("project(?:ions?|ed|ing|or)"),
    "other projections": _any(r"(?:bregman|information|non-?convex|kl|generali[sz]ed|weighted) projections?"),
    "gamma": _any("gamma function"),
    "complex spaces": _any(r"complex (?:\w+ )?(?:hilbert|inner[ -]product|vector space)s?"),
    "measures": _any(r"(?:finite|probability|two) measures|radon\W+nikodym"),
    "masses": _any(r"measures?$|unnormali[sz]ed"),
    "names": _any(r"denot(?:e[sd]?|ing)|call(?:ed)?|stands? for|abbreviat\w+|refer(?:red)? to"),
    "residues": _any(
        r"""characteristic (?:2|two)|(?:binary|finite) field|gf(?= ?[(@])|modulo (?:\d+|two|@\d+)|xor
        mod (?:2|two)|binary (?:linear )?codes?|one.time pad|parity.check|field with \S+ elements"""
    ),
    "rounding": _any(r"(?:ignor|neglect|omit)\w* (?:\w+ )?(?:rounding|floors?|ceilings?|integrality)"),
    "symmetric matrices": _any("hessians?|(?:kernel|gram|covariance|symmetric) matri(?:x|ces)|laplacian"),
    "information matrices": _any(r"fisher|information matri(?:x|ces)|inertia|incidence matri(?:x|ces)"),
    "other conventions": _any(
        r"""(?:inverses|roots) (?:\w+ ){0,3}(?:generali[sz]ed|pseudo\S*|moore|(?:element|entry)-?wise)
        (?:inequalit(?:y|ies)|order(?:ing)?s?) (?:\S+ ){0,4}(?:component|element|entry|coordinate)-?wise
        majori[sz]ation (?:pre)?order|normali[sz]ed trace|trace is normali[sz]ed"""
    ),
    "ranges in words": _any(
        r"(?:minim|maxim|suprem|infim)um (?:is|being|runs|ranges) (?:taken )?(?:over|among) (?!all )\w+"
    ),
    "matrices": _any("matri(?:x|ces)|linear operators?"),
}
EUCLIDEAN = _any("euclidean|standard|usual|induced|hilbert|inner product|frobenius")
FROBENIUS = _any(r"frobenius|hilbert\W+schmidt")
STATEMENTS = _any(
    "theorem|lemma|proposition|corollary|claim|fact|property|observation|result|thm|lem|prop|cor"
)
ASSUMPTIONS = _any("assumptions?|hypothesis|condition|axiom|setting")
DEFINITIONS = _any("definitions?|notation|defn?")
ASIDES = re.compile("example|remark|exercise|note")

# Words beside a formula in a display.
OPENS_A_REASON = _any(
    "by|since|using|because|as(?! long| soon)|from|use|due to|via|see|cf|follows|recall|note|apply|applying"
)
NAMES_A_REASON = _any(
    r"""inequality|identity|lemma|theorem|proposition|corollary|assumption|definition|def|eq|equation|rule
    law|bound|property|convexity|concavity|smoothness|linearity|independence|symmetry|monotonicity
    induction|unbiased\w*|algebra|tower|union|jensen|cauchy|schwarz|young|markov|chebyshev|chernoff
    hoeffding|pinsker|fano|h.?lder|minkowski|taylor|am gm|c s|cs
    (?:collect|complet|expand|rearrang|simplify|telescop|substitut|tak|multiply|divid|add)\w*
    (?:subtract|cancel|factor|combin)\w*"""
)
BEFORE_A_LIMIT = re.compile(r"\b(?:for|if|when|whenever|provided)(?: all| any| every| each| that)?\W*$")
MAKES_A_CHOICE = _any(
    "set|setting|take|taking|choose|choosing|let|letting|put|putting|substitute|substituting|at"
)
QUALIFIER = _any(
    r"""or|s t|subject to|such that|minimi[sz]e|maximi[sz]e|iff|implies|only if|otherwise|unless|w p|w h p
    a s|a e|with (?:high )?probability|(?:sufficiently|for|is) (?:large|small)|eventually|up to
    in general|mod|false|wrong"""
)
