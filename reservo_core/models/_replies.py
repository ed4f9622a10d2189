"""Short replies in Spanish and English. A reply is of a kind only if every word in it fits."""

import re
from functools import lru_cache

from ..language import current_language, gettext
from ..text import normalize
from ._lexicon import Lexicon
from ._words import NUMBERS

MAX_WORDS = 28

YES = (
    r"si+|sip|yes+|yeah?|yah|ahora si|lets do (?:it|that|this)|yep|yup|of course"
    r"|absolutely|definitely|certainly|affirmative|correct|(?:thats|that is|all|todo|es"
    r"|esta) correcto?|exactly|thats right|(?:i )?confirm(?:ed)?|approved?|(?:i )?agreed?"
    r"|proceed|go (?:right )?ahead|go for it|go on|do it|do that|please do|lock it in|dale"
    r"|claro(?: que si)?|adelante|correcto|confirm(?:o|a|ado|ada|ar|amos|al[ao])|ha[zg]a?l[ao]"
    r"|hagale|proced[ea]|por supuesto|exacto|desde luego|asi es|eso es|afirmativo|acepto|orale"
    r"|andale|de una|confirme|aye|obvio|sure(?: thing)?"
)
# These may only mean "I am glad to hear it", and the rest of OK only "I see".
PLEASED = (
    r"de acuerdo|perfect[oa]?|(?:esta|me parece|muy|asi) (?:bien|perfecto)|genial|great|excel+ente?"
    r"|(?:sounds|looks|thats|all) (?:good|great|fine|perfect)|(?:that )?works(?: for me)?|me sirve"
    r"|deal|grand|lovely|brilliant|awesome|spot on|barbaro|buenisimo|estupendo|chevere"
)
OK = rf"{PLEASED}|ok|okay|okey|oki|vale|venga|va|sale|listo|al+ ?right|👍|✅|👌"
NO = (
    r"no+|nope|nah|nada|nothing|stop|abort(?:a|ar)?|quit|exit|salir|basta|detente|never ?mind|nvm"
    r"|(?:forget|leave|drop|skip|scrap|scratch|keep) (?:about )?(?:it|that)|(?:dont|do not)(?: do)?"
    r"|start over|not (?:now|yet|today|anymore)|olvid(?:a|alo|ate|elo)|dej(?:a|al[ao]"
    r"|el[ao])(?: asi)?|ningun[ao]?|(?:mejor|ya|todavia|aun|por ahora) no|(?:ive "
    r"|i )?changed my mind|me arrepenti|negativo|cambie de (?:idea|opinion)|cancel(?:a|ar"
    r"|al[ao])?|👎|❌"
)
WAIT = (
    r"wait|(?:hang|hold) on|(?:just |give me )?(?:a|one) (?:sec|second|moment|minute)|hm+|mm+|maybe"
    r"|let me (?:think|check|see)|(?:im )?not sure|esper(?:a|ate|e|ame)|(?:dame )?un (?:moment"
    r"|segund|minut)(?:it)?o|dejame (?:pensar|ver|revisar)(?:lo)?|quizas?|tal vez|no se"
)
_ASKS_TIME = (
    r"(?:let me|(?:i )?(?:need|have) to|dejame|voy a|tengo que|lo) "
    r"(?:check|ask|think|consult|pregunt|p[ie]+ns|revis)\w*"
)
THANKS = (
    r"(?:many )?thanks(?: a lot)?|thank you|(?:so|very) much|thx|ty|cheers|(?:muchas "
    r"|muchisimas |mil )?gracias|muy amable|have a (?:nice|good|great) \w+|que tengas? \w+ \w+"
    r"|(?:good)?bye|adios|cha[ou]|hasta luego|thats all|(?:eso )?es todo|for (?:your|the) help"
    r"|por (?:tu|la) ayuda"
)
HELLO = (
    r"(?:hello|hi|hey)(?: there)?|good (?:morning|afternoon|evening)|hola|saludos"
    r"|buen(?:[oa]s)?(?: (?:dias?|tardes|noches))?|(?:¿ )?(?:que tal|como estas?"
    r"|how are you)(?: \?)?"
)
FILLER = (
    r"please|pls|plz|por favor|porfa(?:vor)?|then|and|it|that|now|lets|just|actually|oh|ah|well"
    r"|sorry|y|entonces|pues|bueno|ahora|eso|perdon|good|fine|cool|bien|got it|im back|i mean"
    r"|digo|ya volvi|i understand|anyway|igual|still|i see|understood|entendido|entiendo|🙏|😊|🙂"
    r"|(?:ya )?(?:po|pues)|che|wey|mate|nomas|nice|fair enough|(?:thats|much) better|porfis|jaja"
)
# What an agreement may hold besides. After a plain yes it may also hold any of the HARMLESS words.
POINTING = r"(?:the|my|la|mi) (?:booking|reservation|reserva)|with|con|(?:that|this) one|es[ae]|ya"
HARMLESS = (
    r"i|im|we|id|am|is|its|are|thats|this|the|a|my|our|me|us|all|everything|details?|one|for|of"
    r"|in|on|as|so|very|really|totally|quite|what i (?:want|need)(?:ed)?|(?:want|need|like) to"
    r"|you can|(?:would|will|d) be|thatd be|looks?|sounds?|seems?|right (?:away|now)|(?:is|all"
    r"|looks) right|exactly right|for real|this time|whole(?: thing)?|de una vez"
    r"|confirmame|better|both|ambas|works|suits|to me|th[eo]se|es[ao]s|mucho|are right"
    r"|price is|maam|in that case|appreciate|positive|certain|100 %"
    r"|no (?:problem|worries)|name|under|tier|plan|room|yo|lo|la|el|mi|de|del|al|para|por|que"
    r"|es|son|esta|estan|todo|todos|los|datos|asi|tal cual|mism[ao]|just[ao]|(?:quiero|queria"
    r"|necesito)|puedes?|estoy|segur[ao]|senor(?:a|ita)?|igual"
    r"|en ese caso|de todos modos|de todas (?:formas|maneras)|sala|nombre|(?:sin"
    r"|no hay) problema|correct[ao]s?|queda|parece|te (?:lo )?agradezco|numero|number|#|🎉|😀|😁"
)
# So may any word that is close in meaning to the first of these, and far from the second.
_WARM = "indeed absolutely thanks wonderful perfect lovely kindly buddy sir gladly gracias amigo"
_WARY = "no but if later wait maybe probably almost guess hope terrible salvo ahorita caro"
# These hold a word for yes, and are a question, a condition ("si" is also "if") or another order.
_UNSURE = re.compile(
    r"^(?:is|are|can|puedes?)\b|^(?:i )?(?:need to|want to|necesito) confirm"
    r"|\b(?:is it|are (?:you|we)|do i|es que|ya confirmo|need to confirm)\b"
    r"|\bconfirma?(?:me)? (?:the|my|el|los|mi) (?:name|details|nombre|datos)"
    r"|\bcorrect (?:it|th(?:e|at|is)|my|our)\b(?!(?: \w+)? (?:is|are|works)\b)"
)
_IF = re.compile(
    r"(?i)\W*si (?:puedes?|es (?!correct|as[ií])|todo es|los datos|el precio|necesito)"
)
# To want a booking is no yes to cancelling it, and one's own name may not be the one proposed.
_KEEPS = (
    r"(?:quiero|queria|necesito) (?:la|mi|el)\b|(?:with|con) \w+ (?:booking|reserv)"
    r"|(?<!no )\bla (?:quiero|necesito)\b(?! cancel| anul)"
)
_OWN_NAME = r"\b(?:my|our|mi) (?:name|nombre)\b(?! is| es)|^(?:yes|si) (?:for (?:me|us)|para mi)$"
# For each of Reservo's actions: the words that order it, and those that only go with a yes.
VERBS = {
    "book_room": (
        r"book|reserve (?:it|that)|(?:ill|well) take it|(?:reserv|agend|apart)[ae](?:me)?l[ao]"
        r"|reservarla|(?:haz|make) (?:la reserva|the booking)|me la quedo"
        r"|(?:sig(?:ue|a|amos)|continu[ae]|carry on) (?:con la reserva|with the booking)",
        r"reserv(?:a|e|ar)|agend(?:a|ar)|booking|want|need|quiero",
    ),
    "cancel_booking": (
        r"(?:cancel|delete) (?:it|them|both|that one|(?:the |my )?(?:booking|reservation))"
        r"|(?:cancel|anul|elimin|borr)(?:[ae]|ar)(?:me)?l[ao]s?|(?:cancel|anul)ar? (?:esa|la)"
        r"|dala de baja",
        r"cancel(?:a|e|ar|lation|acion)?|anula|(?:drop|remove) it|meeting (?:was|got"
        r"|is) (?:called off|cancell?ed|off)|se (?:suspendio|cancelo|cayo) la (?:reunion|junta)"
        r"|booking|(?:accept|acepto) (?:the|el) (?:fee|charge|cargo)"
        r"|(?:ya )?no (?:la )?(?:necesit(?:o|amos)|(?:voy|vamos) a (?:poder )?(?:ir|usar)"
        r"|(?:puedo|podre) ir)|(?:dont|no longer|wont|wont be) need(?:ing)? (?:it"
        r"|the room)(?: anymore)?|cant make it",
    ),
}
_CHANGE = r"(?:change|switch|update) it|cambial[ao]", r"(?:make|haz) (?:the change|el cambio|it)"
_AND_ALSO = re.compile(
    r"(?is)([^?¿]{1,200}?)[.,;!] +(¿?(?:and|also|by the way|btw|y|ademas|además|por cierto"
    r"|otra cosa)\b.*\?)"
)

_SOMEONE = (
    r"(?:(?:an?|the|your|una?|el|la|tu|algun|real|live|actual|ser) )*(?:person|human|someone"
    r"|somebody|anyone|customer (?:service|support)|atencion al cliente|servicio al cliente"
    r"|employee|empleado|agent|manager|operator|representative|staff|receptionist|supervisor"
    r"|persona|human[oa]|alguien|agente|gerente|operadora?|encargad[oa]|asesora?|recepcionista"
    r"|responsable|representante)\b"
)
_CONTACT = (
    r"\b(?:speak|complain|talk|chat|call|transfer|connect|through|habl|llam[ae]|pas[ae]|comuni"
    r"|conect|atiend|ponme)"
)
_PERSON = re.compile(
    rf"{_CONTACT}\w*(?: \w+){{0,4}} {_SOMEONE}|\b{_SOMEONE}(?: \w+){{0,5}} {_CONTACT}"
    rf"|\b(?:want|need|(?:get|give) me|quiero|necesito|prefiero) {_SOMEONE}(?! to (?:book|cancel))"
    rf"|\b(?:human[oa]?|opera[dt]ora?|real person|persona (?:real|de verdad))\b"
    rf"|^{_SOMEONE}(?: please| por favor)?$"
)
_NO_PERSON = re.compile(
    r"\b(?:(?:no|dont) (?:quiero|necesito|want|need) (?!.*(?:bot|maquina|machine))|are you|eres"
    r"|(?:my|mi|our) (?:manager|gerente|supervisor)|(?:for|para) (?:one|una|1) person"
    rf"|(?:room|sala|focus|studio|boardroom)(?: \w+){{0,6}} (?:to|for|para)(?: an?"
    rf"| una?)? {_CONTACT})"
)
_QUESTION = re.compile(
    r"[?¿]|^(?:\w+ )?(?:can|could|may|is|are|does|do (?:i|you)|what|whats|how|which|will|would"
    r"|should|puedo|se puede|cuanto|cual|como|que pasa|hay|tienen)\b|\b(?:tell me|dime|explain"
    r"|explicame)\b"
)
_REFERENCE = re.compile(
    r"^(?:¿ )?(?:and|y|what about|how about|why|por que|which|cual(?:es)?)\b"
    r"|\b(?:it|that|those|them|one|instead|same|es[aeo]|es[ao]s|mejor|mism[ao]|otra)\b"
)
# Supposing, doubting or telling of an action, which is not to ask for it.
_HEDGE = re.compile(
    r"\b(?:might|maybe|perhaps|probably|possibly|thinking (?:of|about)|almost|nobody|no one|whether"
    r"|should (?:i|we)|did (?:you|i|we|some\w+)|who|why|(?:i|we|ive|weve) (?:already |just )?booked"
    r"|tal vez|quizas?|a lo mejor|capaz|puede que|estoy pensando|casi|nadie|deberia|quien"
    r"|(?:cancel|anul|reserv)(?:aron|aste|aria|are))\b|^if\b(?! possible| you)"
)


def words_of(text: str) -> str:
    """The words and symbols of a text, without the punctuation that carries no doubt."""
    plain = re.sub("[:;]-?\\)|['’\ufe0f\U0001f3fb-\U0001f3ff]", "", normalize(text))
    return " ".join(re.findall(r"\w+|[^\w\s.,;:!¡—–-]", plain))


def _only(words: str, needed: str, *allowed: str) -> bool:
    """Whether the words say something needed, and otherwise only what is allowed."""
    if words.count(" ") >= MAX_WORDS or not re.search(rf"(?:^| )(?:{needed})(?: |$)", words):
        return False
    # One pattern for the whole text would backtrack without end on words that two lists share.
    phrase, each = re.compile("|".join([needed, FILLER, *allowed])), words.split()
    covered = [0]
    for end in range(1, len(each) + 1):
        if any(phrase.fullmatch(" ".join(each[start:end])) for start in covered):
            covered.append(end)
    return covered[-1] == len(each)


@lru_cache(maxsize=256)
def kind_of(text: str) -> str | None:
    """One of person, wait, no, yes, thanks, hello and ok; None for a text that says more."""
    words = words_of(text)
    if _PERSON.search(words) and not _NO_PERSON.search(words):
        return "person"
    kinds = {
        "wait": (WAIT, OK, YES),
        "no": (NO, OK, THANKS, WAIT),
        "yes": (YES, OK, THANKS),
        "thanks": (THANKS, OK),
        "hello": (HELLO,),
        "ok": (f"{OK}|{FILLER}",),
    }
    return next((kind for kind in kinds if _only(words, *kinds[kind])), None if words else "hello")


def approves(text: str, tools: list[str], action: str, after: str, repeated: bool) -> bool:
    """Whether a reply is a clear yes to an action. It may repeat its words, and add none.

    `after` is the message that led to the question, if nothing has come between the two.
    """
    number = r"\b(?!one\b(?! h)|(?<=de )una\b(?! h))\w+"
    words = re.sub(number, lambda word: str(NUMBERS.get(word[0], word[0])), words_of(text))
    words = re.sub(r"(?<=[0-9]) (?:h|hrs?|hours?|horas?)\b", "h", words)
    if after and words == "y" and current_language() == "en":  # in Spanish it is "and"
        return True
    mild = OK if _is_plain_order(after) else PLEASED if "book_room" in tools else None
    if after and mild and not hedges(after) and _only(words, mild, OK, "ya"):
        return True
    other_wish = _KEEPS if "cancel_booking" in tools else _OWN_NAME
    if _IF.match(text) or _UNSURE.search(words) or re.search(other_wish, words):
        return False
    verbs, extras = _CHANGE if len(set(tools)) > 1 else VERBS.get(tools[0], (YES, YES))
    stated = [re.escape(word) for word in words_of(action).split() if word.isalnum()]
    allowed = [verbs, extras, OK, THANKS, POINTING, *(word for word in stated if not kind_of(word))]
    needed = YES if repeated else f"{YES}|{verbs}"  # an order that arrives twice may be a retry
    lead = f"{OK}|{FILLER}|{THANKS}|in that case|en ese caso|ya|asi"
    warm = [word for word in words.split()[:MAX_WORDS] if not kind_of(word) and _is_warm(word)]
    opens = re.match(rf"(?:(?:{'|'.join([lead, *warm])}) ){{0,4}}(?:{needed})\b", words)
    return _only(words, needed, *allowed, *([HARMLESS, *warm] if opens else []))


def _is_warm(word: str) -> bool:
    """Whether the local model's lexicon takes a word for courtesy or praise, as "splendid"."""
    lexicon = Lexicon([])
    if word not in lexicon.rows:
        return False
    warm = max(lexicon.likeness(word, lexicon.vector(sample)) for sample in _WARM.split())
    wary = max(lexicon.likeness(word, lexicon.vector(sample)) for sample in _WARY.split())
    return warm > max(0.7, wary + 0.15)


def split_question(text: str) -> tuple[str, str]:
    """The reply and the new question in "Yes. Also, is there wifi?". Any other text is whole."""
    found = _AND_ALSO.fullmatch(text.strip()) if len(text) < 500 else None
    doubt = r"\b(?:but|first|before|wait|only|instead|pero|primero|antes de conf\w+|espera|solo)\b"
    return (found[1], found[2]) if found and not re.search(doubt, words_of(text)) else (text, "")


def tone_of(text: str) -> str | None:
    """The kind of small talk that a longer statement is, if nobody has found a request in it."""
    openings = {
        "thanks": rf".*\b(?:{THANKS})",
        "wait": rf"{WAIT}|{_ASKS_TIME}|ill|let me|i guess|i dont know|te aviso|dejame",
        "ok": f"{OK}|{YES}|{NO}|i see|got it|good|entiendo|entendido|ah|oh|bueno",
        "hello": rf"(?:(?:{HELLO}) )?(?:im|this is|my name is|soy|me llamo)",
    }
    words = "" if is_question(text) else words_of(text)
    return next((kind for kind in openings if re.match(rf"(?:{openings[kind]})\b", words)), None)


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(words_of(text)))


def hedges(text: str) -> bool:
    return bool(_HEDGE.search(words_of(text)))


def _is_plain_order(text: str) -> bool:
    """Whether a text is free of questions, conditions and past events."""
    qualified = r"\b(?:if|unless|but|only|not|dont|already|just|si|no|pero|solo|ya|acabo|ayer)\b"
    return not (is_question(text) or re.search(qualified, words_of(text)))


def says_no(text: str) -> bool:
    """Whether some clause of a text is a no, as in "Forget that. What is the policy?"."""
    clauses = re.split(r"[.,;!¿]", text[:500])
    return any(kind_of(clause) == "no" for clause in clauses)


def is_pause(text: str) -> bool:
    """Whether a text only asks for time, as in "let me ask my team"."""
    return bool(re.search(rf"\b{_ASKS_TIME}", words_of(text))) and not says_no(text)


def is_bare(text: str) -> bool:
    """Whether a text is a yes, a no or a number, which mean nothing to a router."""
    return bool(kind_of(text) or re.fullmatch(r"(?:# )?[0-9 ]+", words_of(text)))


def may_follow(text: str, asked: bool) -> bool:
    """Whether a text points back at something, or could be the reply to a question."""
    return bool(_REFERENCE.search(words_of(text))) or (asked and not is_question(text))


def courtesy(kind: str) -> str:
    """The desk's own answer to small talk."""
    return {
        "hello": gettext("Hello! How can I help you?"),
        "thanks": gettext("You're welcome! I am here if you need anything else."),
        "wait": gettext("Of course, take your time."),
    }.get(kind) or gettext("All right. What can I do for you?")
