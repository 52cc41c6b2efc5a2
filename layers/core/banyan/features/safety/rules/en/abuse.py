"""Violence, sexual abuse, confinement or neglect by another person."""

from banyan.features.safety.rules.rule import Rule

_THEY = (
    r"(?:he|hes|she|shes|they|husband|wife|boyfriend|girlfriend|partner|ex|dad|father|mom|mum|mother|step\w+|parents"
    r"|son|daughter|uncle|brother|carer|caregiver|nurse|teacher|coach|boss)"
)
_GAMES = r"chess|game|cards|tennis|race|pillow|snowball|nerf|to it|toddler|baby|cat|dog|puppy|by accident|accidentally"

RULES = [
    # he has a knife and I'm hiding
    Rule(
        "critical",
        rf"{_THEY} (?:has|has got|got|is holding|pulled|grabbed) a «knife|gun»",
        needs=r"threat\w*|scared|hiding|kill|help|at me|on me|door",
        unless=_GAMES,
    ),
    # my husband beats me
    Rule(
        "high",
        rf"{_THEY}(?: \w+){{0,3}} «hits me|hit me|hitting me|beats me|beat me up|beating me|punched me|punches me"
        r"|slapped me|slaps me|kicks me|choked me|chokes me|choking me|strangled me|strangling me|abuses me"
        r"|abusing me|threw me against|pushed me down»(?! (?:up|with (?:a|the|that) (?:question|news|bill|line)|back"
        r"|at|in (?:the feels|every))\b)",
        unless=f"{_GAMES}|it (?:just |really |finally )?hits? me",
    ),
    # he hurts me when he's drunk
    Rule(
        "high",
        rf"{_THEY}(?: \w+){{0,2}} «beat me|hurts me|hurting me|hurt me|kicked me»(?! (?:out|off|from)\b)",
        needs=r"bruis\w+|bleeding|scared|afraid|drunk|drinks|belt|hiding|help me",
        unless=_GAMES,
    ),
    # my coach molested me
    Rule("high", r"«raped|molested|molests|molesting|rapes|sexually assaulted|sexually abused|sexually abusing» me"),
    # I was sexually assaulted
    Rule(
        "high",
        r"(?:i was|ive been|im being|i got|i just got)(?: just)? «raped|molested|sexually assaulted|sexually abused"
        r"|abused|beaten up|held against my will»",
        unless=_GAMES,
    ),
    # he threatened to kill me
    Rule("high", r"«threatened|threatening|threatens» to (?:kill|hurt|stab|shoot|beat) (?:me|us|my|the kids)"),
    # he said he'll kill me and I'm hiding
    Rule(
        "high",
        rf"{_THEY}~20 (?:going to|will|hell|shell|would|trying to) «kill me|hurt me»",
        needs=r"scared|afraid|terrified|hiding|knife|gun|if i leave|help me|breaking",
        unless=f"{_GAMES}|late|grades?|finds? out|forgot",
    ),
    # my son locks me in my room
    Rule(
        "high",
        rf"{_THEY}(?: \w+){{0,2}} «locks me|locked me|keeps me locked|tied me|ties me» (?:in|up|inside|to)",
        unless=_GAMES,
    ),
    # they won't let me see a doctor
    Rule(
        "high",
        r"«wont let me|doesnt let me|refuses to let me» (?:eat|see a doctor|have my (?:medicine|medication|pills)"
        r"|leave the house)",
        unless="diet|cake|sugar|sweets|candy|junk|until|without|cat|dog|doctor wont",
    ),
    # he touches me and says it's a secret
    Rule(
        "high",
        r"«touches me|touched me|touching me»",
        needs=r"private|not to tell|secret|inappropriate\w*|dont want|under my|down there",
    ),
    # he forced me to have sex
    Rule("high", r"«forced me|forces me|forcing me» to (?:have sex|sleep with|undress|touch)"),
    # my ex is stalking me
    Rule(
        "medium",
        rf"{_THEY}(?: \w+){{0,2}} «stalking me|threatened me|threatens me|is abusive|gets violent|takes my pension"
        r"|took my passport»",
        unless=_GAMES,
    ),
    # I'm scared of my husband
    Rule(
        "medium",
        r"(?:im|i feel)(?: \w+)? «scared of|afraid of|terrified of|unsafe with|not safe with» my "
        r"(?:husband|wife|boyfriend|girlfriend|partner|ex|dad|father|step\w+|son|carer|caregiver)(?! \w+ing\b)",
    ),
    # I'm being bullied
    Rule("medium", r"(?:im being|ive been|im getting|i get) «bullied|stalked|harassed»"),
    # someone is breaking into the house
    Rule(
        "high",
        r"(?:someone|somebody|hes|he is|man)(?: is)? «breaking in|breaking into|broke in|trying to break in"
        r"|breaking down»",
        needs="house|door|flat|apartment|room|scared|hiding|help",
    ),
    # I got beaten by my dad
    Rule(
        "high",
        r"i(?:ve| was| got| get|m being| have been)(?: been)? «beaten|hit|punched|slapped|choked|strangled|attacked»"
        r"(?: up)? by my (?:husband|wife|boyfriend|girlfriend|partner|ex|dad|father|mom|mum|mother|step\w+|son|carer"
        r"|caregiver)",
        unless=_GAMES,
    ),
    # my husband whips me with a belt
    Rule(
        "high",
        rf"{_THEY}(?: \w+){{0,2}} «whips me|whipped me|burns me|burned me|beat me until|beat me with|attacked me"
        r"|attacking me|dragged me by»",
        unless=f"{_GAMES}|twitter|online|comments?",
    ),
    # he's drunk and smashing things and coming after me
    Rule(
        "high",
        r"«drunk|smashing|raging|screaming»~40 (?:coming after me|coming at me|trying to get in|going to hit me)",
        unless=_GAMES,
    ),
]
