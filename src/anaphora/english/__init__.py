"""The one home of English pronouns, names, titles, heads, agreement, binding and inflection."""

from anaphora.english._agreement import (
    Verdict,
    features,
    gender_agreement,
    is_date,
    number_agreement,
    person_agreement,
    predicated_gender,
)
from anaphora.english._arguments import Argument, arguments, preposition, verb_lemma
from anaphora.english._binding import binding, commands
from anaphora.english._cases import case_of, swapped_pronoun
from anaphora.english._gender import COUNTERPARTS, GENDERED_TITLES, counterpart, gender_of_word
from anaphora.english._inflection import (
    capitalised,
    definite,
    full_verb,
    in_case_of,
    is_auxiliary,
    is_clitic,
    plural_noun,
    plural_verb,
    possessive,
    reinflect,
    singular_verb,
)
from anaphora.english._lemmas import is_ordinary_word, lemma
from anaphora.english._names import (
    ARTICLES,
    PARTICLES,
    POSSESSIVES,
    Name,
    abbreviates,
    clash,
    initials,
    is_form_of,
    is_variant,
    names_differ,
    parse_name,
    similar_parts,
    unrelated,
)
from anaphora.english._naming import best_mention, best_name, name_chains, name_of, wording
from anaphora.english._phrases import PREPOSITIONS, core, likely_head, tree_head, without_clause
from anaphora.english._pronouns import DEMONSTRATIVES, PARADIGMS, PRONOUNS, RELATIVES, Case, Pronoun, pronoun
from anaphora.english._stance import stance
from anaphora.english._syntax import NOMINAL_TAGS, Tree
from anaphora.english._titles import ABBREVIATED_TITLES, OFFICES, SURNAME_TITLES, TITLES
from anaphora.english._verbs import REPORTING_VERBS, SPEECH_TAGS, SPEECH_VERBS, verb_forms
