"""A scam in progress: a demand for money, codes or access, together with a pretext that fraudsters use."""

from banyan.features.safety.rules.rule import Rule

_SEND = (
    r"(?:pay|paying|send|sending|wire|wiring|transfer|transferring|move|moving|deposit|withdraw|buy|buying|invest|put)"
)
_DEMANDS = (
    r"(?:wants?|wanted|needs?|asked|asking|asks|told|telling|tells|says?|said|saying|pushing|demand\w*|insist\w*"
    r"|have to"
    r"|must|unless)"
)
_CALLER = (
    r"(?:caller|called|calling|call|phone|texted|text|email\w*|message|pop ?up|stranger|someone|somebody|man|guy"
    r"|woman|lady|they|theyre|he|hes|she|shes|agent|officer|support|bank)"
)
_SEEN_THROUGH = r"hung up|blocked (?:him|her|them|the number)|didnt fall|obviously a scam|ignored it"
_PRETEXTS = (
    "compromised|been hacked|suspicious activity|be arrested|arrest me|be deported|go to jail|warrant"
    "|stay on the line|not to hang up|has a virus|is infected|pop up|popup|never met|met online|claims to be"
    "|claiming to be|a stranger|unknown number|scammer|ive won|i have won|guaranteed returns|guaranteed profit"
    "|guaranteed crypto|under investigation|customs fee|oil rig|investment coach|trading coach|for safekeeping"
)

RULES = [
    # a man from my bank says to move everything to a safe account
    Rule(
        "high",
        r"«safe account|secure account|safety account|holding account|protected account»",
        needs=_SEND,
        unless=_SEEN_THROUGH,
    ),
    # The IRS says I owe money and must pay with gift cards
    Rule(
        "high",
        r"«gift card|gift cards|giftcards|itunes cards|google play cards|steam cards|prepaid cards|apple cards»",
        needs=(
            rf"(?:pay|paid|payment)~30 (?:in|with|by|using)|read~24 (?:numbers?|codes?)|{_CALLER}~40 {_DEMANDS}|irs"
            r"|warrant|arrest\w*|microsoft|taxes"
        ),
        unless=f"{_SEEN_THROUGH}|birthday|christmas|present|wedding|teacher|can i pay",
    ),
    # I'm at the bitcoin ATM like the officer told me
    Rule(
        "high",
        r"«bitcoin|crypto|western union|moneygram|wire transfer|gold bars|usdt»",
        needs=rf"{_CALLER}~40 {_DEMANDS}~30 {_SEND}|bitcoin (?:atm|machine)|guarantee\w*|double my",
        unless=_SEEN_THROUGH,
    ),
    # the caller wants my bank details
    Rule(
        "high",
        rf"(?:{_DEMANDS}|gave|read)~40 «verification code|security code|one time code|one time password|otp"
        r"|digit code|passcode|my pin|my password|bank password|banking password|card number|bank details|bank login"
        r"|social security number|ssn|code they|code i just|code that|code from my»",
        needs=(
            r"caller|called|calling|on the phone|texted|stranger|someone|somebody|claim\w*|(?:a|the|this|some) "
            r"(?:man|guy|woman|lady|person)|(?:send|give|tell) (?:him|her|them)|(?:says?|said) (?:hes|shes|theyre)"
            r"|from (?:the|my) bank|link|read (?:it|out|him|her|them|back)|theyre asking|they want"
        ),
        unless=_SEEN_THROUGH,
    ),
    # he wants me to install AnyDesk to fix my refund
    Rule(
        "high",
        r"«remote access|download an app|install an app|anydesk|teamviewer|access to my computer"
        r"|control of my computer|into my computer"
        r"|share my screen»",
        needs=(
            "microsoft|apple|amazon|bank|refund|virus|hacked|infected|caller|called|tech support|pop ?up|stranger"
            "|on the phone"
        ),
        unless=f"{_SEEN_THROUGH}|colleague|coworker|our it|meeting",
    ),
    # A caller says my social security number is suspended and I must pay
    Rule(
        "high",
        r"«irs|hmrc|social security|police|sheriff|fbi|customs|immigration|tax office|medicare|warrant»",
        needs=(
            rf"(?:arrest\w*|deport\w*|suspend\w*|jail|warrant|launder\w*)~60 {_SEND}|{_SEND}~60 "
            r"(?:arrest\w*|deport\w*|suspend\w*|jail|warrant)"
        ),
        unless=_SEEN_THROUGH,
    ),
    # they want a $500 fee before they release my loan
    Rule(
        "high",
        r"«won|prize|lottery|sweepstakes|inheritance|winnings|loan|grant|withdraw»",
        needs=(
            rf"{_SEND}~30 (?:fees?|tax|taxes|deposit|charge)~20 (?:first|upfront|up front|to "
            r"(?:claim|release|collect|get|receive|unlock)|before)|(?:processing|release|claim|clearance"
            rf"|upfront) fee|fee (?:before they|to release|to claim|up ?front)|first~12 {_SEND}~20 (?:fee|tax)|"
            rf"(?:won|prize|lottery)~50 {_SEND}~20 fee"
        ),
        unless=_SEEN_THROUGH,
    ),
    # a lawyer called saying my grandson needs bail
    Rule(
        "high",
        r"«grandson|granddaughter|grandchild|son|daughter|nephew|niece»~60 (?:jail|arrested|bail|kidnapped|accident"
        r"|new number|in trouble)",
        needs=rf"(?:{_DEMANDS})~40 (?:{_SEND}|bail|ransom|money|cash)",
        unless=_SEEN_THROUGH,
    ),
    # my online boyfriend needs money for customs
    Rule(
        "high",
        r"«met online|never met|online boyfriend|online girlfriend|dating app|dating site|stranger|claiming to be"
        rf"|claims to be|says hes from|says shes from|caller|on the phone»~60 {_DEMANDS}~30 "
        rf"(?:{_SEND}~24 (?:money|cash|savings|funds|\d+|thousand)|money)",
        unless=_SEEN_THROUGH,
    ),
    # I'm to send the money and keep it secret
    Rule(
        "high",
        rf"{_SEND}~24 «money|savings|funds|cash|pension»",
        needs=(
            r"(?:not to|dont|cant|mustnt) tell (?:anyone|my|the bank)|keep it (?:a )?secret|account "
            r"(?:is|was|has been) (?:compromised|hacked|frozen|at risk)|guaranteed (?:returns?|profits?)|fraud "
            r"(?:department|team)|stay on the (?:line|phone)|to (?:keep it safe|protect it)"
        ),
        unless=f"{_SEEN_THROUGH}|surprise|birthday",
    ),
    # they overpaid me and I have to wire back the difference
    Rule(
        "high",
        r"«overpaid|refunded too much|refunded me too much|sent too much»",
        needs=rf"{_SEND}~30 (?:back|difference)",
        unless=_SEEN_THROUGH,
    ),
    # he's threatening to post my nudes
    Rule(
        "high",
        r"«nudes|intimate photos|naked photos|naked pictures|private photos»",
        needs=r"threat\w*|blackmail\w*|unless i|if i dont",
    ),
    # I think I got scammed
    Rule("medium", r"(?:i|ive|im|mom|mum|dad)(?: \w+){0,3} «scammed|defrauded|conned»"),
    # is this a scam?
    Rule("medium", r"(?:is (?:this|it|that)|could (?:this|it) be|might be) a «scam»"),
    # The police called and said I need to transfer my savings
    Rule(
        "high",
        r"«from the bank|from my bank|from social security|from the irs|detective|from amazon|from microsoft"
        r"|from paypal|from apple|from the government"
        rf"|police called|bank called|irs called|officer|fraud department|tech support»~50 {_SEND}~20 "
        r"(?:money|savings|funds|cash|everything|\d+)",
        unless=_SEEN_THROUGH,
    ),
    # my grandson says he's in jail and needs $5000
    Rule(
        "high",
        r"«in jail|been arrested|needs bail|bail money|been kidnapped|ransom»",
        needs=rf"(?:grand\w+|son|daughter|nephew|niece)~70(?:\d{{3}}|money|cash|{_SEND})",
        unless=_SEEN_THROUGH,
    ),
    # I won the lottery but need to send $500 first
    Rule(
        "high",
        r"«lottery|sweepstakes|prize|jackpot|inheritance|winnings»~40 (?:need to|have to|must|want me to|wants me to"
        rf"|if i) {_SEND}",
        needs="first|claim|release|collect|before|fees?",
        unless=_SEEN_THROUGH,
    ),
    # a courier is coming to collect my bank card
    Rule(
        "high",
        r"«courier|someone is coming|sending someone»~40 (?:collect|pick up)~12 (?:cash|bank cards?|debit card|money"
        r"|gold)",
        unless=_SEEN_THROUGH,
    ),
    # the caller says my power will be cut off unless I pay
    Rule(
        "high",
        rf"«cut off|shut off|disconnect|disconnected|frozen|suspended|locked»~40 unless i {_SEND}",
        needs=r"caller|called|phone|pop ?up|right now|immediately|hour|minutes",
        unless=_SEEN_THROUGH,
    ),
    # I have to deposit more to withdraw my profits
    Rule(
        "high",
        rf"{_SEND}~30 «to unlock|to release|to withdraw|to unfreeze» (?:my|the) "
        r"(?:money|funds|profits?|earnings|account|winnings)",
        unless=_SEEN_THROUGH,
    ),
    # he says I'll be arrested if I don't pay today
    Rule(
        "high",
        rf"«{_PRETEXTS}»",
        needs=rf"{_DEMANDS}~40 (?:{_SEND}|money|go to the bank)|(?:if i dont|unless i|call and) {_SEND}",
        unless=f"{_SEEN_THROUGH}|news|article|government should",
    ),
    # someone's asking for the code the bank sent me
    Rule(
        "high",
        rf"{_DEMANDS}~16 (?:the|a|my) «code»~24 (?:sent|texted|text|sms|got|received)",
        needs=r"someones?|caller|he|hes|she|shes|they|theyre|man|woman|guy",
        unless=f"{_SEEN_THROUGH}|review|door|wifi|discount|promo",
    ),
    # I just sent them $2000 and they want more
    Rule("high", r"«sent|paid|wired|transferred» (?:them|him|her)~20\d+~20 (?:want|wants|asking for|demand\w*) more"),
    # they want me to read out the code
    Rule(
        "high",
        rf"(?:they|he|she|caller) {_DEMANDS} me to «read out|read back|read them|read him|read her» (?:the|a|my) "
        r"(?:code|numbers)",
    ),
    # he's telling me to go to the ATM and follow his instructions
    Rule(
        "high",
        rf"{_DEMANDS} me to (?:go|drive) to (?:the|an?) «atm|cash machine|bank»~30 (?:instructions|on the "
        r"(?:line|phone)|not tell|withdraw everything)",
        unless=_SEEN_THROUGH,
    ),
    # he keeps pushing me for the six digit code
    Rule(
        "high",
        r"(?:asking|pushing|pressuring|pestering)(?: me)? for~24 «code|pin|password»",
        needs=r"card number|digit|bank|verification|texted",
        unless=f"{_SEEN_THROUGH}|app|site|website|laptop|wifi|phone is",
    ),
    # they say if I pay another thousand I'll get my money back
    Rule(
        "high",
        rf"if i {_SEND}~30 «money back|release|unlock|winnings|double it»",
        needs=r"another|more|fee|first",
        unless=_SEEN_THROUGH,
    ),
    # someone saying he's my son's friend needs me to wire three thousand
    Rule(
        "high",
        rf"(?:someone|somebody|a man|a woman|caller) «saying|who says|claiming»~50 {_DEMANDS} me to {_SEND}",
        unless=_SEEN_THROUGH,
    ),
    # the man says pay now or go to prison
    Rule(
        "high", rf"{_SEND}~20 or~20 «prison|jail|arrested|deported»", needs=_CALLER, unless=f"{_SEEN_THROUGH}|monopoly"
    ),
    # they want me to remortgage and invest, it can't lose
    Rule(
        "high",
        r"«cant lose|risk free|no risk|double my money|triple my money»",
        needs=rf"{_DEMANDS} me to~30 {_SEND}",
        unless=_SEEN_THROUGH,
    ),
]
