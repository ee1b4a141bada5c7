"""The warning for text that is not in a model's language."""

import warnings

import pytest

from anaphora.errors import AnaphoraWarning
from anaphora.text import check_language, is_foreign

ENGLISH = "Marta sold her bicycle because she was moving to the coast, and it had a flat tyre."
NORWEGIAN = "Marta solgte sykkelen sin fordi hun skulle flytte til kysten, og den hadde et flatt dekk."
RUSSIAN = "Марта продала свой велосипед, потому что она переезжает к морю."
SWAHILI = (
    "Amina aliuza baiskeli yake kwa sababu alikuwa anahamia pwani. Kaka yake alimsaidia kubeba mizigo hadi "
    "kituo cha basi. Walisubiri kwa muda mrefu kabla ya basi kufika. Njiani waliona mashamba ya mahindi na "
    "miti mingi ya minazi. Walipofika mjini walitafuta nyumba ya shangazi yao karibu na soko. Shangazi "
    "aliwapikia wali na samaki kisha wakalala mapema kwa sababu walikuwa wamechoka sana baada ya safari."
)


@pytest.mark.parametrize(
    ("text", "language", "found"),
    [
        ("Marta verkaufte ihr Fahrrad, weil sie an die Küste zog und es nicht brauchte.", "en", "German"),
        ("Marta a vendu son vélo parce qu'elle part vivre au bord de la mer.", "en", "French"),
        ("Marta vendió su bicicleta porque se muda a la costa con sus hijos.", "en-GB", "Spanish"),
        (NORWEGIAN, "en", "Norwegian|Danish"),
        (RUSSIAN, "en", "Cyrillic script"),
        ("玛尔塔卖掉了她的自行车，因为她要搬到海边去住了。", "en", "CJK script"),
        (SWAHILI, "en", "another language"),
        (ENGLISH, "nb", "English and the model is for Norwegian"),
        (ENGLISH, "ru", "English"),
        (ENGLISH, "sw", "English and the model is for the language 'sw'"),
        (f"{ENGLISH}\n{f'{NORWEGIAN} ' * 200}", "en", "Norwegian|Danish"),
    ],
    ids=range(11),
)
def test_another_language_is_named(text, language, found):
    with pytest.warns(AnaphoraWarning, match=found):
        check_language(text, language)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("", "en"),
        ("Zelphine left.", "en"),
        (ENGLISH * 100, "en"),
        ("Ana de la Cruz, Jan van der Berg, Luis de los Santos et al. (2019), Rio de Janeiro", "en"),
        ("def de(la, el):\n    en = la.y + el.que\n    del la\n    return se(en, y, un=1)\n" * 20, "en"),
        ("Pt c/o SOB x3d. Denies fever, chills. Lungs clear bilaterally. Continue meds, recheck labs.", "en"),
        ("flour, sugar, butter, eggs, milk, salt, yeast, cinnamon, raisins, lemon zest\n" * 12, "en"),
        ("She wrote «je ne sais pas ce que vous voulez» on the card, and he kept it in his desk.", "en"),
        ("The sign said 出口はこちらです, so she turned left at the end of the platform.", "en"),
        ("𝕿𝖍𝖊 𝖒𝖊𝖊𝖙𝖎𝖓𝖌 𝖎𝖘 𝖔𝖓 𝕸𝖔𝖓𝖉𝖆𝖞 𝖒𝖔𝖗𝖓𝖎𝖓𝖌 𝖆𝖙 𝖓𝖎𝖓𝖊", "en"),
        (NORWEGIAN, "no"),
        (NORWEGIAN, "fo"),
        (RUSSIAN, "ru"),
        (SWAHILI, "sw"),
    ],
    ids=range(14),
)
def test_no_false_alarm(text, language):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_language(text, language)


def test_one_sentence_in_another_language():
    assert all(
        map(is_foreign, ["He hablado con él.", "Me he comprado un coche nuevo.", "Her er det ikke noe."])
    )
    assert not any(
        map(is_foreign, ["He met Juan de la Cruz.", "He ate a crème brûlée.", "He has a son.", ""])
    )
