"""The words that stand before a person's name, in lower case and without a full stop."""

from anaphora.english._gender import GENDERED_TITLES

SURNAME_TITLES = frozenset({"mr", "mrs", "ms", "mx", "dr"})
"""The titles that are never another word, and after which one name is a surname."""

OFFICES = frozenset(
    """president minister secretary senator sen governor gov mayor chancellor premier ambassador
    representative congressman congresswoman chairman chairwoman director commissioner spokesman
    spokeswoman spokesperson ceo professor prof""".split()
)
"""The titles that may say whose they are: *Peruvian Prime Minister*."""

ADDRESSES = GENDERED_TITLES | frozenset(
    "dr rev capt col lt sgt gen rep hon mother father mom mum dad mama mamma papa aunt auntie uncle "
    "grandma grandpa granny grandmother grandfather brother sister".split()
)
"""The titles that are nobody's surname, as *King* and *Bishop* may be."""

TITLES = (
    OFFICES
    | ADDRESSES
    | frozenset(
        """doctor reverend captain colonel lieutenant sergeant general major admiral commander corporal
        judge justice inspector detective officer constable agent coach nurse pastor rabbi imam sheikh
        bishop archbishop cardinal pope king queen prince princess emperor empress tsar duke duchess
        baron baroness earl count countess viscount lord lady master mistress squire widow cousin
        chief councillor""".split()
    )
)
"""All that a name is parsed without. The classic models' features depend on it."""

ABBREVIATED_TITLES = SURNAME_TITLES | frozenset(
    """messrs mme mlle drs prof profs rev revd hon gen col capt lt lieut sgt cpl maj adm cmdr gov sen rep pres
    supt insp fr""".split()
)
"""The titles whose full stop ends no sentence."""
