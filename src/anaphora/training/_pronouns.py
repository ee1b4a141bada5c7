"""The pronouns and function words of a model for any language.

A word is listed only if no other of these languages uses its spelling for a mention of another person: French
*je* is Dutch for *you*, so it has none. No gender or number is given: agreement is learnt.
"""

SELF = """ich mich mir mein meine meinem meinen meiner meines j' moi mon ma mes yo mí mis eu
    meu minha meus minhas io mio mia miei mie ik mij mijn m'n jeg eg meg jag mig mitt я меня
    мне мной мой моя моё мои мою моего моей ja já mnie mój moja moje mě mne můj én engem aku
    saya εγώ μου मैं मुझे मेरा मेरी मेरे 我 私 僕 俺 わたし 나 내 저"""
WE = """wir uns unser unsere unserem unseren unserer nous notre nos nosotros nuestro nuestra
    nuestros nuestras nós nosso nossa noi nostro nostra nostri nostre wij ons onze oss vår
    vårt våre мы нас нам наш наша наше наши nas nam nasz nás náš mēs mūsu mums kami kita
    εμείς μας हम हमें 我们 我們 咱们 우리 저희"""
YOU = """du dich dir dein deine deinem deinen deiner deines euch euer eure tu toi ton ta tes
    t' vous votre vos tú tus usted ustedes você vocês teu tua tuo tuoi voi vostro vostra jij
    jou jouw u uw jullie deg din ditt dine dere ты тебя тебе твой вы вас вам ваш ваша ty
    ciebie twój tě tvůj vy vás jūs jūsu tev tavs kamu anda εσύ σου σας तुम आप 你 您 你们 你們 あなた
    너 당신"""
OTHER = """er ihn ihm sein seine seinem seinen seiner seines sie ihr ihre ihrem ihren ihrer
    ihres ihnen es il elle ils elles lui eux leur leurs son sa ses je él ella ellos ellas su
    sus ele ela eles elas dele dela deles delas seu sua seus suas lhe lei loro suo suoi sue
    essa esso egli ne hij hem zijn z'n zij ze haar hen hun han ham hans hun henne hennes ho
    hon honom sin sitt sine deres dem dei dets dens он она оно они его её ее их ему ей им
    него неё нее них нему ней ним нём свой свою свои своей своего своих ona ono oni jego jej
    go mu ją nim niej niego jeho její jejich jim viņš viņa viņi viņas viņu viņam viņai
    viņiem tas tā ő ők őt neki dia ia nya mereka beliau αυτός αυτή αυτό αυτοί वह वे उसे उसने
    उसका उसकी उसके उन्होंने उनका उनकी उनके
    他 她 它 牠 他们 她们 它们 他們 她們 它們 彼 彼女 それ 그 그녀 그들 그것"""
ARTICLE_OR_PRONOUN = "le la les l' lo los las gli li o os het den det τον την το του της τους"
MINOR = """der die das des ein eine einer einem einen eines und von vom im zu zum zur mit
    für un une de d' à au aux et en el una del al y um uma do da dos e em no na uno di della
    dei delle dello degli dell' een van og av и в на az egy és dan yang ο η οι και 的 の 의"""
