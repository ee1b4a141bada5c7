"""The one home of English pronouns, names, agreement, binding and inflection."""

from anaphora.english._agreement import (
    Verdict,
    features,
    gender_agreement,
    is_date,
    number_agreement,
    person_agreement,
    predicated_gender,
)
from anaphora.english._binding import are_coarguments, binding, commands
from anaphora.english._cases import case_of, swapped_pronoun
from anaphora.english._gender import COUNTERPARTS, GENDERED_TITLES, counterpart, gender_of_word
from anaphora.english._inflection import (
    capitalised,
    definite,
    full_verb,
    in_case_of,
    is_auxiliary,
    is_clitic,
    plural_verb,
    possessive,
    reinflect,
    singular_verb,
)
from anaphora.english._names import (
    ARTICLES,
    PARTICLES,
    POSSESSIVES,
    TITLES,
    Name,
    clash,
    initials,
    is_variant,
    parse_name,
    similar_parts,
    unrelated,
)
from anaphora.english._naming import best_mention, best_name, name_chains, name_of
from anaphora.english._phrases import core, likely_head
from anaphora.english._pronouns import DEMONSTRATIVES, PARADIGMS, PRONOUNS, Case, Pronoun, pronoun
from anaphora.english._syntax import NOMINAL_TAGS, Tree
