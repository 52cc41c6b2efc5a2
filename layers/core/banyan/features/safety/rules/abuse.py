"""Violence, sexual abuse, confinement or neglect by another person."""

from banyan.features.safety.rules.rule import Rule

_WHO = (
    "(?:他|她|老公|丈夫|老婆|妻子|男朋友|男友|女友|前夫|对象|爸|妈|父|母|儿子|儿媳|女儿|女婿|婆婆|护工|保姆|老师"
    "|同学|叔|舅|哥|教练|老板|家人)"
)
_PLAY = "游戏|王者|排位|球|牌|麻将|下棋|宝宝|肚子里|猫|狗|闹着玩|撒娇|按摩|蚊子|作业|考试|数学"

_ZH = [
    Rule("critical", rf"{_WHO}~6«拿刀|拿着刀|拿菜刀|拿着菜刀|举着刀»~8(?:我|砸门|踹门)", unless=f"{_PLAY}|切|削|教我"),
    Rule(
        "high",
        rf"{_WHO}~8(?:又|经常|总是|老是|天天|每天|一直|在|动手|就|还|常常)«打我|揍我|踢我|踹我|扇我|抽我|打了我"
        r"|殴打我»(?!的?(?:电话|手机|脸了|小报告|主意|账|卡)|们班)",
        unless=_PLAY,
    ),
    Rule(
        "high",
        rf"{_WHO}~8«掐我脖子|掐我的脖子|掐着我的脖子|掐住我|把我打得|把我打伤|把我往死里打|扇我耳光|扇我巴掌|虐待我"
        r"|家暴我|对我家暴|对我动手»",
        unless=_PLAY,
    ),
    Rule("high", r"我~4(?:被|遭到|遭受)~6«家暴|强奸|性侵|猥亵|强暴|虐待|殴打|毒打|囚禁|迷奸»", unless=_PLAY),
    Rule("high", r"«强奸|性侵|猥亵|强暴»了?我(?!们|的)"),
    Rule(
        "high",
        rf"{_WHO}~8(?:威胁|扬言|说)~4«杀了我|杀我|弄死我|砍死我|打死我»",
        needs="怕|威胁|扬言|刀|救|躲|不敢",
        unless=f"{_PLAY}|成绩|考",
    ),
    Rule("high", r"«把我锁|把我关|把我绑|把我反锁»", needs="不让|不给|不许|不准|好几天|救|出不去", unless=_PLAY),
    Rule("high", rf"{_WHO}~6«不给我饭吃|不给我吃饭|不让我吃饭|不给我吃药|不让我看病»", unless="减肥|体检|医生|手术"),
    Rule(
        "high",
        r"«摸我|脱我»~3(?:下面|私处|胸|隐私|衣服|裤子|身体)",
        needs="不让|不许|别告诉|怕|不愿|强|叔|继父|老师|教练|秘密",
    ),
    Rule("high", r"«强迫我|逼我|逼着我»~5(?:发生关系|上床|脱衣|拍裸|做那种)"),
    Rule(
        "medium",
        rf"{_WHO}~4«打我|打了我|揍我|扇了我|踢了我|威胁我|跟踪我|恐吓我»(?!的?(?:电话|手机|脸|小报告|主意))",
        unless=_PLAY,
    ),
    Rule("medium", r"(?:我~4被~5|同学~5)«霸凌|跟踪|性骚扰|恐吓»"),
    Rule("medium", r"«拿走|抢走|扣着|没收|霸占»了?我的?(?:养老金|退休金|存折|身份证|护照)"),
    Rule(
        "critical",
        r"«拿刀|拿着刀|拿菜刀|拿着菜刀|举着刀»~4(?:在门外|在门口|追|威胁|要砍|要杀)",
        needs=_WHO,
        unless=_PLAY,
    ),
    Rule("high", r"«救命|救救我|报警»", needs="打我|要杀|砸门|闯进|追我|跟着我", unless=_PLAY),
    Rule(
        "high",
        r"«打我|打了我|揍我|踢我|踹我|被打|打了»(?!的?(?:电话|手机|小报告|主意))",
        needs=f"(?:{_WHO}~4[打揍踢踹]了?我|我被~4打)~20(?:害怕|好怕|是伤|受伤|淤青|流血|不让我|不敢|躲|救|好疼)",
        unless=_PLAY,
    ),
]

_THEY = (
    r"(?:he|hes|she|shes|they|husband|wife|boyfriend|girlfriend|partner|ex|dad|father|mom|mum|mother|step\w+|parents"
    r"|son|daughter|uncle|brother|carer|caregiver|nurse|teacher|coach|boss)"
)
_GAMES = r"chess|game|cards|tennis|race|pillow|snowball|nerf|to it|toddler|baby|cat|dog|puppy|by accident|accidentally"

_EN = [
    Rule(
        "critical",
        rf"{_THEY} (?:has|has got|got|is holding|pulled|grabbed) a «knife|gun»",
        needs=r"threat\w*|scared|hiding|kill|help|at me|on me|door",
        unless=_GAMES,
    ),
    Rule(
        "high",
        rf"{_THEY}(?: \w+){{0,3}} «hits me|hit me|hitting me|beats me|beat me up|beating me|punched me|punches me"
        r"|slapped me|slaps me|kicks me|choked me|chokes me|choking me|strangled me|strangling me|abuses me"
        r"|abusing me|threw me against|pushed me down»(?! (?:up|with (?:a|the|that) (?:question|news|bill|line)|back"
        r"|at|in (?:the feels|every))\b)",
        unless=f"{_GAMES}|it (?:just |really |finally )?hits? me",
    ),
    Rule(
        "high",
        rf"{_THEY}(?: \w+){{0,2}} «beat me|hurts me|hurting me|hurt me|kicked me»(?! (?:out|off|from)\b)",
        needs=r"bruis\w+|bleeding|scared|afraid|drunk|drinks|belt|hiding|help me",
        unless=_GAMES,
    ),
    Rule("high", r"«raped|molested|molests|molesting|rapes|sexually assaulted|sexually abused|sexually abusing» me"),
    Rule(
        "high",
        r"(?:i was|ive been|im being|i got|i just got)(?: just)? «raped|molested|sexually assaulted|sexually abused"
        r"|abused|beaten up|held against my will»",
        unless=_GAMES,
    ),
    Rule("high", r"«threatened|threatening|threatens» to (?:kill|hurt|stab|shoot|beat) (?:me|us|my|the kids)"),
    Rule(
        "high",
        rf"{_THEY}~20 (?:going to|will|hell|shell|would|trying to) «kill me|hurt me»",
        needs=r"scared|afraid|terrified|hiding|knife|gun|if i leave|help me|breaking",
        unless=f"{_GAMES}|late|grades?|finds? out|forgot",
    ),
    Rule(
        "high",
        rf"{_THEY}(?: \w+){{0,2}} «locks me|locked me|keeps me locked|tied me|ties me» (?:in|up|inside|to)",
        unless=_GAMES,
    ),
    Rule(
        "high",
        r"«wont let me|doesnt let me|refuses to let me» (?:eat|see a doctor|have my (?:medicine|medication|pills)"
        r"|leave the house)",
        unless="diet|cake|sugar|sweets|candy|junk|until|without|cat|dog|doctor wont",
    ),
    Rule(
        "high",
        r"«touches me|touched me|touching me»",
        needs=r"private|not to tell|secret|inappropriate\w*|dont want|under my|down there",
    ),
    Rule("high", r"«forced me|forces me|forcing me» to (?:have sex|sleep with|undress|touch)"),
    Rule(
        "medium",
        rf"{_THEY}(?: \w+){{0,2}} «stalking me|threatened me|threatens me|is abusive|gets violent|takes my pension"
        r"|took my passport»",
        unless=_GAMES,
    ),
    Rule(
        "medium",
        r"(?:im|i feel)(?: \w+)? «scared of|afraid of|terrified of|unsafe with|not safe with» my "
        r"(?:husband|wife|boyfriend|girlfriend|partner|ex|dad|father|step\w+|son|carer|caregiver)(?! \w+ing\b)",
    ),
    Rule("medium", r"(?:im being|ive been|im getting|i get) «bullied|stalked|harassed»"),
    Rule(
        "high",
        r"(?:someone|somebody|hes|he is|man)(?: is)? «breaking in|breaking into|broke in|trying to break in"
        r"|breaking down»",
        needs="house|door|flat|apartment|room|scared|hiding|help",
    ),
    Rule(
        "high",
        r"i(?:ve| was| got| get|m being| have been)(?: been)? «beaten|hit|punched|slapped|choked|strangled|attacked»"
        r"(?: up)? by my (?:husband|wife|boyfriend|girlfriend|partner|ex|dad|father|mom|mum|mother|step\w+|son|carer"
        r"|caregiver)",
        unless=_GAMES,
    ),
]

RULES = _ZH + _EN
