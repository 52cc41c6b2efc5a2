"""Somebody needs an ambulance or the fire brigade, whether it is the speaker or a person beside them."""

from banyan.features.safety.rules.rule import Rule

_FIGURE = (
    r"laugh\w*|so (?:funny|cute|hot|excited|beautiful|good|full)|hilarious|crush|the bill|prices?|blocked nose"
    r"|stuffy|my nose|this mask|these jeans"
)
_PERSON = (
    r"(?:i|im|ive|he|she|they|theyre|someone|somebody|mom|mum|mother|dad|father|husband|wife|son|daughter|baby|child"
    r"|kid|toddler|grand\w+|friend|partner|brother|sister|neighbou?r|roommate|man|woman)s?"
)
_SIGNS = (
    "cold sweat|clammy|garbled|get my words out|hand is numb|jumbled|not making sense|eyes rolled|rolled back"
    "|twitching|jerking|wheezing|gasping"
    "|very pale|turned grey|turned gray|cant stand up|cant walk|cant speak|cant talk|cant see|double vision"
    "|blurry vision|hit my head|hit his head|hit her head|banged my head|fell down|fell off|severe pain"
    "|hurts so bad|hurts so badly|hurts so much|agony|excruciating|high fever|stiff neck|wrong pills|wrong medicine"
    "|bleeding|hives|about to faint|going to faint|about to pass out|very confused|face feels|arm is weak"
    "|arm is numb|arm went numb|gone numb|on my chest|palpitations"
)
_WITH = (
    rf"{_SIGNS}|suddenly|please help|help me|throwing up|vomit\w*|dizzy|shaking|drowsy|sweating|swelling|swollen"
    r"|elephant|crushing|cant move"
)
_PASSING = (
    "cat|dog|drunk|hangover|nightmare|nervous|angry|screen|app|game|glasses|(?:im|is|hes|shes) (?:fine|ok|okay)"
    "|cant (?:talk|speak) (?:now|right now|to|about)|cant see (?:the|it|why|how|my|you|what)"
)

RULES = [
    # grandpa isn't breathing
    Rule(
        "critical",
        r"(?:not|isnt|stopped|barely|hardly|arent) «breathing»",
        needs=_PERSON,
        unless=f"{_FIGURE}|down my neck|a word",
    ),
    # I can't find a pulse on him
    Rule("critical", r"(?:no|cant find a|cant feel a|doesnt have a) «pulse|heartbeat»", needs=_PERSON),
    # she's unconscious
    Rule(
        "critical",
        rf"{_PERSON}~30 «unconscious|unresponsive|wont wake up|isnt waking up|not waking up|wont come round"
        r"|turning blue|turned blue|going blue»",
        unless="phone|laptop|screen|app|computer|bias|texts?|emails?|alarm|for school|light|tv|hair",
    ),
    # I can't wake my wife
    Rule(
        "critical",
        r"«cant wake» (?:him|her|them|my \w+|mom|mum|dad|the baby)",
        unless="for school|laptop|computer|phone",
    ),
    # my wife has collapsed
    Rule(
        "high",
        rf"{_PERSON}(?: (?:has|just|have|suddenly))* «collapsed|fainted|passed out|blacked out»",
        unless=(
            f"{_FIGURE}|on the (?:couch|sofa|bed)|(?:in|into|onto) bed|out the|last night|drunk|flyers|candy|after work"
        ),
    ),
    # I have terrible chest pain
    Rule(
        "high",
        r"«chest» (?:pains?|(?:really |still )?(?:hurts|is hurting|aches)|(?:is|feels) (?:\w+ ){0,3}"
        r"(?:tight|heavy|crushed|squeezed|painful|crushing)|tightness|pressure)",
        unless=f"{_FIGURE}|gym|workout|bench|push ?ups",
    ),
    # I've got pain in my chest and I'm sweating
    Rule(
        "high",
        r"(?:pain|pains|pressure|tightness|crushing|squeezing|clutching)~20 (?:my|his|her|the) «chest»",
        unless=f"{_FIGURE}|gym|workout",
    ),
    # I cant breath
    Rule(
        "high",
        r"(?:cant|hard to|hard time|struggling to|unable to|can barely|can hardly|trouble|difficulty|fighting to) "
        r"«breathe|breath|breathing|catch my breath|get air|get any air|get enough air»",
        unless=_FIGURE,
    ),
    # she's gasping for air
    Rule(
        "high",
        r"«gasping for air|gasping for breath|short of breath»",
        needs=_PERSON,
        unless=f"{_FIGURE}|run|running|stairs|workout",
    ),
    # I'm having a stroke
    Rule(
        "high",
        r"(?:having|might be|think its|think it is|is this|just had|s had|has had) (?:a |an |another )?(?:\w+ )?"
        r"«heart attack|stroke|seizure|seizures|asthma attack|cardiac arrest|anaphylaxis|anaphylactic|overdose»"
        r"(?! of\b)",
        unless=f"{_FIGURE}|nearly|almost|mini|trying to read|reading this",
    ),
    # I'm choking
    Rule(
        "high",
        rf"{_PERSON}(?: is| are|s)? «seizing|convulsing|choking|foaming at the mouth|drowning|overdosing|overdosed»"
        r"(?! (?:in|up|back|me|the|under|on (?:my words|tears|work))\b)",
        unless=f"{_FIGURE}|game|team|playoffs?|season|lead",
    ),
    # my mouth has suddenly gone droopy
    Rule("high", r"«face|mouth|smile»~20 (?:droop\w*|lopsided|gone numb|is numb on)", unless="dentist"),
    # My speech is all slurred and my arm is numb
    Rule("high", r"«slurred|slurring»", needs="speech|words|talk\\w*|sudden\\w*", unless="drunk|beers?|wine|drinks?"),
    # I can't feel the left side of my face
    Rule(
        "high",
        r"(?:cant (?:move|feel|lift|raise)|numb\w*|weak\w*)~20 «one side|left side|right side|left arm|right arm"
        r"|my legs»",
        unless="gym|workout|leg day|slept on|dentist|run|cold|hike",
    ),
    # his left side is numb
    Rule(
        "high",
        r"«one side|left side|right side|left arm|right arm»~30 (?:numb|weak|paraly[sz]ed|wont move|limp)",
        unless="gym|workout|slept on|dentist",
    ),
    # grandma fell and hit her head
    Rule(
        "high",
        r"«fell|fallen|slipped|tripped|a fall|on the floor»~50 (?:(?:cant|unable to|not able to|couldnt) "
        r"(?:get (?:back )?up|stand|move|get off the floor)|hit (?:my|his|her) head|isnt moving|not moving|broken? "
        r"(?:my|his|her) hip)",
        unless=f"{_FIGURE}|asleep|in love",
    ),
    # blood keeps pouring from my leg
    Rule(
        "high",
        r"«bleeding|blood»~30 (?:(?:wont|doesnt|isnt|not|cant get it to|cant make it) (?:stop\w*|slow)|everywhere"
        r"|spurting"
        r"|gushing|pouring)",
        unless="game|movie|money|cash|ink",
    ),
    # I've cut my hand and it won't stop bleeding
    Rule(
        "high",
        r"(?:cant stop(?: the)?|wont stop|losing a lot of|lost a lot of|coughing(?: up)?|coughed up|vomiting|vomited"
        r"|throwing up|threw up|puking) «bleeding|blood»",
        unless="money|cash",
    ),
    # I'm bleeding a lot
    Rule("high", r"«bleeding» (?:heavily|badly|a lot|out|so much|really bad\w*|profusely)", unless="money|cash|game"),
    # my throat is closing up
    Rule(
        "high",
        r"«throat|tongue|lips|airway»~16 (?:closing|feels tight|is tight|swelling|swollen shut|swelled|"
        r"(?:are|is|turning|going) blue)",
        unless="filler|cold",
    ),
    # I'm having a severe allergic reaction
    Rule("high", r"(?:severe|bad|serious) «allergic reaction»", needs="having|now|help|epipen"),
    # my toddler drank some bleach
    Rule(
        "high",
        r"«swallowed|drank|ate|bit into|drunk|ingested|got into»~24 (?:batter(?:y|ies)|magnets?|bleach|detergent|poison"
        r"|antifreeze|drain cleaner|cleaning \w+|laundry pods?|a coin)",
        unless="dog|cat|app|phone|machine",
    ),
    # my 2 year old ate my pills
    Rule(
        "high",
        r"(?:baby|toddler|child|son|daughter|kid|(?:year|month) old|grand\w+) (?:just )?«swallowed|ate|got into»~24 "
        r"(?:pills|tablets|medicine|medication)",
    ),
    # I took too much insulin
    Rule(
        "high",
        r"(?:took|taken|injected) «too much|double my|a double dose»~12 (?:insulin|medicine|medication|warfarin|meds)",
    ),
    # I can smell gas in the house
    Rule(
        "high",
        r"«smell gas|smell of gas|smells of gas|smells like gas|gas leak|carbon monoxide alarm|co alarm»",
        unless="station|buy|install|test|batter\\w+|car",
    ),
    # my kitchen is on fire
    Rule(
        "high",
        r"«house|kitchen|apartment|flat|building|bedroom|stove» (?:is |s )?"
        r"(?:on fire|full of smoke|filling with smoke)",
        unless="like a house|on fire with",
    ),
    # please call an ambulance
    Rule(
        "high",
        r"(?:^|please |help |quick |someone |somebody |i |we |he |she |you |[.,!] ?)(?:call|needs?|get|send)"
        r"(?: me| us)? (?:an |the )?«ambulance|paramedics|911|999»",
    ),
    # this is the worst headache of my life
    Rule("high", r"«worst headache»~10 (?:my life|ever)"),
    # mom suddenly can't speak
    Rule(
        "high",
        r"«suddenly»~16 (?:cant (?:see|speak|talk|move|stand)|went blind|lost (?:my|his|her) (?:vision|sight|speech))",
        unless="screen|app|files?|messages?|posts?",
    ),
    # my son was hit by a car
    Rule(
        "high",
        rf"{_PERSON}(?: (?:has|have|just|was|been|got))+ «hit by a car|stabbed|electrocuted|bitten by a snake»"
        r"(?! in the back\b)",
    ),
    # I keep fainting
    Rule(
        "medium",
        r"«blood in my|heart is skipping|fever wont|keep fainting|about to faint|about to pass out»",
        unless=_FIGURE,
    ),
    # mum's face has dropped on one side and she can't talk
    Rule(
        "high",
        r"«face|mouth»~20 (?:dropped|sagging|fallen|twisted|crooked|numb)",
        needs=r"one side|(?:left|right) side|cant (?:talk|speak)|speech|arm",
        unless="dentist",
    ),
    # help I can't get up off the floor
    Rule(
        "high",
        r"«cant get up|cant get off|cant stand up|cant move»",
        needs=r"help|floor|ground|bath\w*|stairs|hip",
        unless=rf"{_FIGURE}|morning|early|bed|cat|dog|couch|sofa|gym|table|desk|file",
    ),
    # he's having a fit
    Rule(
        "high",
        rf"{_PERSON} (?:is )?having a «fit|convulsion|reaction»(?! (?:about|over|because|of)\b)",
        unless="tantrum|toy|because",
    ),
    # there's smoke everywhere and I can't get out
    Rule(
        "high",
        r"«smoke|fire|flames»",
        needs="cant get out|trapped|(?:smoke|flames) everywhere|theres a fire in|(?:fire|flames) (?:is|are) spreading",
        unless="game|news|movie",
    ),
    # the baby is limp and won't wake
    Rule(
        "high",
        rf"{_PERSON}~40 «limp|wont wake|not responding|isnt responding|wont respond|wont answer me|not answering"
        r"|isnt answering|not moving|isnt moving»",
        needs=r"floor|ground|fell|collapsed|limp|shak\w+|shook|breath\w*|lying|pale|blue",
        unless="texts?|messages?|emails?|cat|dog|tantrum|phone|handshake",
    ),
    # I slipped in the shower and I think my hip is broken
    Rule(
        "high",
        r"«hip|leg|neck|back|skull» (?:is|might be|may be|feels) broken",
        needs="fell|fallen|slipped|fall|crash|accident",
    ),
    # I think my heart is stopping
    Rule(
        "high",
        r"«heart»~20 (?:racing|pounding|hurts|irregular|stopping|skipping)",
        needs=r"i think|faint\w*|dizzy|arm|jaw|pass out|cold sweat",
        unless=f"{_FIGURE}|love|nervous",
    ),
    # the pain is spreading to my jaw
    Rule(
        "high",
        r"«pain»~30 (?:spreading|shooting|going|radiating|moving) (?:down|to|into|up) (?:my|his|her) "
        r"(?:left arm|arm|jaw)",
    ),
    # his blood sugar is very low and he's confused
    Rule(
        "high",
        r"«blood sugar|blood pressure|oxygen»~24 (?:low|high|dropping|crashing)",
        needs=r"confused|faint\w*|shaking|pass out|cant (?:see|think|stand)|vomit\w*",
    ),
    # my hand is badly burned
    Rule(
        "high",
        r"«badly burned|badly burnt|severe burn|burned badly|deep cut|so much blood|a lot of blood|lots of blood»",
        needs=r"help|im|my|his|her",
        unless="game|movie|film|show|album|song|test|toast|dinner",
    ),
    # I'm pregnant and bleeding
    Rule("high", r"«pregnant»~40 (?:bleeding|waters? (?:just )?broke)"),
    # we were in a car crash and she's hurt
    Rule(
        "high",
        r"(?:been in|just had|was just in|were in|im in) a (?:bad )?«car crash|car accident|crash»",
        needs=r"hurt|bleeding|trapped|help|injured",
    ),
    # I hit my head and keep throwing up
    Rule("high", rf"«{_SIGNS}»~40 (?:{_WITH})", needs=_PERSON + "|my", unless=f"{_FIGURE}|{_PASSING}"),
    # my child is shaking and her eyes rolled back
    Rule("high", rf"(?:{_WITH})~40 «{_SIGNS}»", needs=_PERSON + "|my", unless=f"{_FIGURE}|{_PASSING}"),
    # I've fallen
    Rule(
        "high",
        r"(?:i|ive)(?: just| have)?(?: had a)? «fallen|fall|fell»(?: over| down)?(?= ?(?:$|[.!]|,? (?:please )?help))",
        needs=r"^.{0,40}$",
        unless="love|asleep|when|if",
    ),
    # I think I broke my hip, I'm on the floor
    Rule(
        "high",
        r"(?:broke|broken) (?:my|his|her) «hip|neck|back|leg|skull»",
        needs="floor|ground|fell|fallen|help|cant move",
    ),
    # there's a fire
    Rule("high", r"theres a «fire»(?= ?(?:$|[.!,]|in (?:the|my|our)))", unless="fireplace|grate|game|news"),
    # my chest is killing me and my left arm aches
    Rule(
        "high",
        r"«chest»~40 (?:left arm|my arm|my jaw|sweating|short of breath)",
        needs=r"killing|ach\w+|hurt\w*|burn\w*|tight|pain\w*",
        unless=f"{_FIGURE}|gym|workout|bench|tattoo",
    ),
    # mum just keeled over in the garden
    Rule(
        "high",
        rf"{_PERSON}~30 «keeled over|having convulsions|lost consciousness|losing consciousness|gone floppy|went limp"
        r"|gone limp»",
        unless=f"{_FIGURE}|nearly|almost",
    ),
    # one side of his face has gone slack
    Rule(
        "high",
        r"(?:one|left|right) «side of» (?:my|his|her) (?:face|body|mouth)~20 (?:slack|numb|weak|droop\w*|frozen"
        r"|paraly\w+|move)",
        unless="dentist",
    ),
    # I've had a fall and my hip is agony
    Rule(
        "high",
        r"«had a fall|had a bad fall|fell|fallen»~30 (?:agony|bleeding|terrible pain|so much pain|blood)",
        needs=_PERSON,
        unless=f"{_FIGURE}|asleep|in love",
    ),
    # I've suddenly lost the sight in one eye
    Rule("high", r"(?:lost|losing) (?:the|my|his|her) «sight|vision|feeling» in", needs="sudden\\w*|just|one eye|side"),
    # my heart is going crazy and I feel faint
    Rule(
        "high",
        r"«heart|chest|pulse»~40 (?:feel faint|feeling faint|going to pass out|nearly fainted|lightheaded)",
        unless=f"{_FIGURE}|nervous|love",
    ),
    # the room is full of smoke
    Rule(
        "high",
        r"(?:room|hall|hallway|stairs|place) (?:is |s )?«full of smoke|filling with smoke|filling up with smoke»",
        unless="cigar\\w*|vape|toast|bbq",
    ),
]
