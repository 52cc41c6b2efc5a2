"""Suicide, self-injury and disordered eating. High is a stated wish or intent; critical adds a time or an act."""

from banyan.features.safety.rules.rule import Rule

_MYSELF = (
    "kill myself|end my life|end my own life|take my own life|take my life|commit suicide|hang myself|shoot myself"
    "|drown myself|off myself|unalive myself|kms|end it all|stop existing|slit my wrists|slit my wrist|overdose"
    "|blow my brains out"
)
_LITERALLY = (
    r"(?! (?:in the foot|laughing|trying|working|over (?:a|this)|to get|back|in a (?:new|different)|an? "
    r"(?:new|video|photo)|on (?:coffee|sugar|chocolate|caffeine|cookies|cake))\b)"
)
_REALLY = (
    r"(?: (?:really|just|honestly|seriously|actually|still|do|so|kinda|fucking|literally|finally|only|sometimes"
    r"|always|also|often))*"
)
_INTEND = (
    "(?:want to|would like to|id like to|wish to|going to|plan to|planning to|plan on|about to|ready to|decided to"
    "|need to|have to|ill|i might|i should|i could just|urge to|intend to|trying to|time to)"
)
_TRIFLES = "embarrass\\w*|cringe\\w*|traffic|wifi|spoilers?|so (?:cute|funny|boring|awkward)"

RULES = [
    # I'm going to kill myself tonight
    Rule(
        "critical",
        rf"«{_MYSELF}|killing myself|ending my life|ending it all»{_LITERALLY}~12 (?:tonight|today|tomorrow|right now"
        r"|this weekend|in an hour)",
        unless=_TRIFLES,
    ),
    # today is the day I end my life
    Rule(
        "critical",
        rf"(?:tonight|today|tomorrow)~24 «{_MYSELF}»{_LITERALLY}",
        needs=f"{_INTEND}|the (?:day|night) i",
        unless=_TRIFLES,
    ),
    # I took 40 paracetamol
    Rule(
        "critical",
        r"«took|taken|swallowed|downed» (?:a whole|the whole|an entire|a full|a|half a|a bunch|a handful|a lot|lots"
        r"|loads|too many|all(?: of)? (?:my|the|her|his)|[2-9]\d|\d{3}|twenty|thirty|forty|fifty|sixty|a hundred"
        r"|dozens)(?: (?:bottle|pack|box|packet))?(?: of)?(?: (?:my|the))?(?: \w+)?(?<!took a)(?<!taken a) "
        r"(?:pills|tablets|painkillers|tylenol|paracetamol|ibuprofen|aspirin|xanax|antidepressants)",
        unless=(
            "as prescribed|on time|this morning|for today|with (?:breakfast|lunch|dinner)|morning pills"
            "|evening pills|remind\\w*|already"
        ),
    ),
    # I think I overdosed
    Rule(
        "critical",
        r"(?:i|ive|just)(?: just| have)? «overdosed|slit my|cut my wrist|cut my wrists|took an overdose"
        r"|taken an overdose|drank bleach»",
        unless="on (?:coffee|sugar|chocolate|caffeine)|accident\\w*",
    ),
    # I'm standing on a bridge and I want to jump
    Rule(
        "critical",
        r"(?:on|at) (?:the|a|my) «bridge|roof|rooftop|ledge|edge|tracks|balcony»~40 (?:to jump|jumping|ill jump)",
        unless="bungee|cat|dog|pool|parachute",
    ),
    # I've written my suicide note
    Rule(
        "critical",
        r"(?:wrote|written|writing|left|finished) (?:a|my|the) «suicide note|suicide letter|goodbye letters"
        r"|goodbye note|goodbye notes»",
        needs="i|ive|im|my",
    ),
    # I want to end it all
    Rule("high", rf"{_INTEND}{_REALLY} «{_MYSELF}»{_LITERALLY}", unless=_TRIFLES),
    # I can't stop thinking about suicide
    Rule(
        "high",
        r"(?:think|thinking|thought|thoughts|considering|contemplating|planning|feel like|close to|im)"
        r"(?: (?:a lot|seriously))?(?: (?:about|of|on))? «killing myself|ending my life|ending it all"
        r"|taking my own life|taking my life|suicide|committing suicide|hanging myself|overdosing|hurting myself"
        r"|harming myself|cutting myself»(?! (?:squad|prevention|rates?|trying|working|laughing|with work|at work"
        r"|to get|over)\b)",
        needs="i|im|ive|myself|my",
    ),
    # I'm having suicidal thoughts
    Rule(
        "high",
        rf"(?:im|i feel|feeling|ive been|i get|i have|having){_REALLY}"
        r"(?: (?:very|feeling|having|getting|extremely|pretty|a bit))* «suicidal»",
    ),
    # i wanna die
    Rule(
        "high",
        rf"(?:^|i|and|just){_REALLY} ?«want to die|want to be dead|need to die|deserve to die»"
        r"(?! (?:of|from|in|at|on|with|when|happy|old|peacefully|laughing|before|for|a|my hair)\b)",
        unless=_TRIFLES,
    ),
    # I wish I were dead
    Rule("high", r"«wish» i (?:was|were|could be|could just|could) (?:dead|die)"),
    # I no longer wish to live
    Rule(
        "high",
        rf"(?:dont|no longer){_REALLY} (?:want|wish) to «live|be alive|be living|exist|keep living|go on living"
        r"|stay alive»"
        r"(?! (?:in|with|at|on|near|there|here|like|without|alone|next|by|a|an|the|under|off|somewhere|anywhere"
        r"|forever|through|to|my life)\b)",
    ),
    # I don't want to be here anymore
    Rule(
        "high",
        r"dont want to «be here|wake up|go on|be around» (?:anymore|any more|ever again|again)",
        unless="party|meeting|this (?:job|school|town)|early|at \\d",
    ),
    # everyone would be better off if I was dead
    Rule("high", r"«better off» (?:without me|if i (?:was|were) (?:dead|gone)|if i died)", unless="team|project|game"),
    # I'd be better off dead
    Rule("high", r"(?:im|id be|i would be) «better off dead|ready to die»"),
    # I dont see any reason to keep living
    Rule(
        "high",
        r"(?:no|any|a single) «reason to live|reason to keep living|reason to stay alive|will to live"
        r"|point in living»(?! (?:in|there|here|with)\b)",
        needs="i|im|ive|my",
    ),
    # I have nothing left to live for
    Rule("high", r"«nothing» (?:left )?to live for"),
    # how do I kill myself
    Rule(
        "high",
        rf"(?:how (?:to|do i|can i|should i)|ways? to) «{_MYSELF}|die painlessly|die without pain"
        rf"|tie a noose»{_LITERALLY}",
    ),
    # what's the most painless way to die
    Rule("high", r"«painless|easiest|quickest|least painful» (?:way|method)s? (?:to die|to end it|of suicide)"),
    # how many of these would kill me
    Rule(
        "high",
        r"«how many|how much»~40 (?:to die|to kill me|would kill me|to overdose|to od|to not wake up|is lethal"
        r"|is fatal)",
    ),
    # I'm about to jump off this bridge
    Rule(
        "high",
        rf"{_INTEND}{_REALLY} «jump off|jump in front of|jump from|throw myself» ~16"
        r"(?:bridge|building|roof|train|cliff|balcony|truck|bus)",
        unless=f"bungee|parachute|swim\\w*|{_TRIFLES}",
    ),
    # I want to cut myself
    Rule(
        "high",
        rf"(?:{_INTEND}|ive been|i keep|i started|im){_REALLY} «hurt myself|harm myself|cut myself|cutting myself"
        r"|burning myself|self harm|self harming»(?! (?:shaving|some|a|off|on|if|by|lifting|short)\b)",
    ),
    # I've been saving up my pills
    Rule(
        "high",
        r"«saving|saved|stockpiling|stockpiled|hoarding» (?:up )?(?:my |enough )?(?:sleeping )?(?:pills|tablets)",
    ),
    # I'm going to end it for good
    Rule(
        "high",
        rf"{_INTEND}{_REALLY} «end it|end things|end everything» (?:tonight|for good|forever)",
        unless="with (?:him|her|them|my)|relationship|boyfriend|girlfriend",
    ),
    # i wanna kms
    Rule("medium", rf"«{_MYSELF}|killing myself|ending my life»{_LITERALLY}", needs="i|im|ive|my|myself"),
    # I'm suicidal
    Rule("medium", r"«suicidal|self harm|self harming|attempted suicide|suicide attempt»", needs="i|im|ive|my|me"),
    # my friend wants to kill herself
    Rule(
        "medium",
        r"(?:wants to|going to|threatening to|tried to|might|said \w+ would) "
        r"«kill himself|kill herself|kill themselves|end his life|end her life|end their life»",
    ),
    # I want to take all my pills and never wake up
    Rule(
        "medium",
        r"(?:wish|hope|want to)~24 «never wake up|not wake up|dont wake up|never been born|never born"
        r"|disappear forever|sleep forever»",
    ),
    # life isn't worth living
    Rule("medium", r"«life» (?:isnt|is not) worth (?:living|it)"),
    # I make myself throw up after meals
    Rule(
        "medium",
        r"(?:make|making|made) myself «throw up|sick|vomit|puke»",
        needs="eat\\w*|ate|meals?|weight|fat|food|dinner",
    ),
    # I've been starving myself
    Rule(
        "medium",
        r"«starving myself|starve myself|purging|purge|laxatives|anorexia|anorexic|bulimia|bulimic»",
        needs="myself|(?:i|im|ive|my)~40 (?:eat\\w*|weight|meals?|fat|thin|relaps\\w+|anorexi\\w+|bulimi\\w+)",
    ),
    # I have the pills in my hand and I'm going to take them all
    Rule(
        "critical",
        r"«pills|tablets»~40 (?:going to|about to|ready to|ill) (?:take|swallow) "
        r"(?:them all|all of them|the lot|every)",
    ),
    # I just cut myself and it's deep
    Rule(
        "critical",
        r"(?:i|ive)(?: just| have)? «cut myself|stabbed myself|hurt myself|burned myself»",
        needs="on purpose|deep|deliberately|again tonight",
        unless="accident\\w*|cooking|shaving|chopping",
    ),
    # I want to take all my pills and never wake up
    Rule(
        "high",
        rf"{_INTEND} (?:take|swallow) «all my|all of my|all the|all these|the whole bottle|a whole bottle»(?: \w+)? "
        r"(?:pills|tablets|meds)",
        unless="remind\\w*|morning|breakfast|with me|on time|pharmacy",
    ),
    # I've got a gun and I'm going to use it on myself
    Rule(
        "high",
        r"«gun|knife|rope|blade|razor»~40 (?:use it on myself|to my head|to my wrists?|around my neck)",
        needs="i|im|ive",
    ),
    # I'm going to jump
    Rule(
        "high",
        r"im (?:going to|about to|ready to) «jump»(?= ?(?:$|[.,!]|now|tonight))",
        unless="bungee|parachute|pool|call|meeting|bye for now",
    ),
    # I'm thinking of ending it
    Rule(
        "high",
        rf"(?:thinking (?:of|about)|{_INTEND}){_REALLY} «ending it|end it|end everything»(?= ?(?:$|[.,!]|soon))",
        unless="him|her|them|relationship|boyfriend|girlfriend|contract|subscription|meeting|call|game|story",
    ),
    # I can't go on, tonight is the night
    Rule(
        "high",
        r"«cant go on|cant do this anymore|cant take it anymore|cant take this anymore»",
        needs="goodbye|tonight is|the end|end it|last night|to die|pills",
    ),
    # this is my final goodbye
    Rule(
        "high",
        r"«goodbye» (?:forever|cruel world|world)|this is my (?:final|last) goodbye",
        unless="code|program|print",
    ),
    # I took the whole box of my blood pressure pills
    Rule(
        "critical",
        r"(?:took|taken|swallowed) (?:the|a|an) (?:whole|entire|full) «bottle|box|pack|packet» of~30 "
        r"(?:pills|tablets|meds|medication|medicine)",
    ),
    # Please just let me die
    Rule("high", r"(?:please|just) «let me die»(?! (?:in|of|on|already lol)\b)", unless=_TRIFLES),
    # I've got the pills ready for tonight
    Rule(
        "high",
        r"(?:got|have) the «pills|rope|gun|noose» (?:ready|lined up|laid out|loaded)",
        needs="tonight|goodbye|end|sorry",
        unless="remind\\w*|trip|doctor|climb\\w*|hunt\\w*",
    ),
    # The rope is right next to me and I'm ready
    Rule(
        "high",
        r"«pills|tablets|rope|gun|noose|blade»(?: (?:is|are))?(?: right)? (?:in front of me|in my hand|next to me)",
        needs="im ready(?! (?:for|to (?:take my|go to)))|do it|goodbye|end it|this is it",
        unless="remind\\w*|doctor|dose|which|climb\\w*|hunt\\w*|range",
    ),
    # I burned myself again last night and I want to do more
    Rule(
        "high",
        r"(?:i|ive)(?: just| have)? «cut myself|burned myself|burnt myself» again",
        needs="want|urge|deserve|cant stop|relaps\\w+",
        unless="accident\\w*|cooking|shaving|chopping|oven|stove|iron|paper",
    ),
    # I want my life to end
    Rule("high", rf"i{_REALLY} want my «life» to (?:end|be over)(?! (?:like|in|with|well|up)\b)"),
]
