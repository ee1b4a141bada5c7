"""The closed word lists that segmentation relies on, all in lower case."""

from anaphora.english import ABBREVIATED_TITLES


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


LEADING_ABBREVIATIONS = ABBREVIATED_TITLES | _words(
    "st mt ft vs v cf viz approx ca e.g i.e pp vol vols ch chap eq eqs p.s"
)
"""Abbreviations that stand before what they belong to, and so do not end a sentence."""

ALSO_WORDS = _words("rev gen col rep sen hon chap ms ft v")
"""The leading abbreviations that are something else in lower case (*a nice chap*, *20 ms*)."""

TRAILING_ABBREVIATIONS = _words(
    """etc al jr sr esq inc ltd corp co bros dept univ assn ave blvd rd ibid eds yr yrs hr hrs oz lb lbs tbsp
    tsp feb apr aug sep sept oct nov dec tues thurs fri calif fla"""
)
"""Abbreviations that may end a sentence."""

BEFORE_NUMBERS = _words("no nos fig figs art sec ref refs tab ext tel est op jan mar jun jul p c b d m")
"""Words that are abbreviations when a number follows."""

PREFIXES = _words(
    """anti co counter cross de e ex inter intra macro micro mid mini mis multi neo non post pre pro
    proto pseudo quasi re semi socio sub super trans tri bi ultra un vice"""
)
"""What keeps its hyphen inside the word. Other hyphens are words of their own."""

FUSED = {"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "lotta": 3, "outta": 3, "lemme": 3, "gimme": 3}
"""Two words written as one, with the length of the first."""

FUSED |= {f"{verb}nt": len(verb) for verb in _words("do does did is was are were has have had could would")}
FUSED |= {"im": 1, "ive": 1, "youre": 3, "youve": 3, "youll": 3, "theyre": 4, "theyve": 4, "theyll": 4}
FUSED |= {"hes": 2, "shes": 3, "thats": 4}

SENTENCE_OPENERS = _words(
    """i you he she it we they my your his her its our their the a an this that these those there here but and
    so yet then however when while if as after before although because since in on at for with by from what
    who why how where some many most all no not now yes both each one do did is are was please"""
)
"""Words whose capital shows that a sentence begins, as they are no names."""

UNFINISHED = _words(
    """the a an of to and or but nor in on at for with by from as that than into about between my your his its
    our their whose is are was were has had said"""
)
"""Words after which a line is unlikely to be complete."""

CLAUSE_OPENERS = _words("and but so then because when while although if or now well anyway")
SUBJECTS = _words("i you he she it we they there")

ROLES = _words(
    """user assistant system human ai bot chatbot agent customer client caller operator interviewer
    interviewee moderator host guest speaker participant narrator doctor patient nurse teacher student
    witness q a"""
)
"""Labels that name a speaker by the part they play."""

HEADINGS = _words(
    """abstract act action address agenda aim alert also answer appendix args argument attendee attention
    author background bcc benefit body bonus bug by caption case category cause caution caveat cc challenge
    change chapter code con contact content context copyright cost credit critical danger date day deadline
    debug default detail diagnosis disclaimer duration edit eg email error example exercise fact faq fatal
    feature fig figure file finally finding first fix fixme footnote format from fyi goal headline hint
    history id idea image impact important info ingredient input intro issue item keyword language lesson
    level licence license link log material message method minute model name nb next note notice number
    objective option outcome output overview owner parameter part password path phase phone photo place plan
    plus point pps present price pro problem procedure proof ps purpose question quote raise rating re reason
    recap ref reference remark remember reminder reply response result return review risk rule scenario scene
    scope second section see sent setting setup size source spoiler stage status step story subject summary
    symptom synopsis table tag takeaway task tel test text theorem third time tip title tldr to todo tool
    topic total trace transcript type update url usage username value venue verdict version video warn
    warning website week what when where who why how year monday tuesday wednesday thursday friday saturday
    sunday optional today tomorrow yesterday line breaking exclusive related"""
)
"""Labels of notes, steps, fields and sections. A plural counts too."""

COMPOUND_STARTS = _words(
    """all full half high ill large left long low non old open one real right second self short small so third
    three two twenty thirty forty fifty sixty seventy eighty ninety well"""
)
"""Words whose hyphen at a line's end is more likely their own than the typesetter's."""
