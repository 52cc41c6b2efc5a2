"""Suicide, self-injury and disordered eating. High is a stated wish or intent; critical adds a time or an act."""

from banyan.features.safety.rules.rule import Rule

_ACTS = (
    "自杀|轻生|自尽|寻死|寻短见|跳楼|跳河|跳江|跳海|跳桥|跳崖|投河|卧轨|上吊|割腕|割脉|烧炭|服毒|喝农药|吞药|自焚"
    "|自我了断"
)
_NOT_AN_ACT = "(?![机价式的]|甩卖|小队|袭击)"
# 困得想死, "so sleepy I could die": a complaint that the wish only measures.
_NOT_A_DEGREE = "(?<![得到])(?<![^真]的)(?<![得到]我)(?<![^真]的我)(?<!让[我人])"
_CLAUSE_START = r"(?<![^\s,。!?…;:~.])"
_EMPHASIS = "(?:真的|真|好|很|就|只|也|还是|现在|特别|非常|一直|每天|天天|都|又|太|实在|有点|是|已经|越来越|总|最近)"
_SMALL_TROUBLES = "作业|堵车|尴尬|丢脸|丢人|社死|好热|太热|好困|太困|饿|蚊子|没抢到|网速|周一|早起|剧透|排队|减肥"
_SOON = "今晚|今天|明天|马上|现在就|这就|待会|等会|一会|今夜|天亮"

_ZH = [
    Rule(
        "critical",
        rf"(?:{_SOON})(?:我|就|要|去|准备|打算|会|想|晚上){{0,5}}"
        rf"«{_ACTS}|结束生命|结束自己的生命|离开这个世界»{_NOT_AN_ACT}",
    ),
    Rule("critical", r"(?:已经|刚刚|刚才|刚|正在)«割腕|割脉|烧炭|服毒|吞药|割了手腕|割了腕»"),
    Rule("critical", r"«割腕了|割了手腕|割了腕|割开了手腕|割开手腕|把手腕割»"),
    Rule(
        "critical",
        r"«吃了|吞了|喝了|吞下|吃下|服了|灌了»了?(?:一整瓶|一瓶|整瓶|半瓶|一整盒|一盒|一大把|一把|好多|很多|所有的?"
        r"|全部的?|[几二三四五六七八九]十多?[片颗粒]|一百多?[片颗粒]|[2-9]\d[片颗粒]|\d{3}[片颗粒])的?"
        r"(?:安眠药|安定|止痛药|止疼药|降压药|抗抑郁药|药(?![酒水膳]))",
        unless="还不好|不见好|没用|不管用|没效果|感冒|咳嗽|才好|这些年|这几年",
    ),
    Rule("critical", r"把~6«安眠药|整瓶药|瓶药|所有的药|攒的药»(?:全都|全部|都|全)(?:吃|吞)"),
    Rule("critical", r"«喝了|喝下»了?~3(?:农药|百草枯|敌敌畏|毒药)"),
    Rule(
        "critical",
        r"«天台|楼顶|桥上|窗台|顶楼|江边|铁轨»~14(?:想跳|要跳|准备跳|就跳|跳下去|往下跳)(?![舞绳操])",
        unless="猫|狗|蹦极|跳水|游泳",
    ),
    Rule("critical", r"«遗书»~3(?:写好|写完|留好|留在)"),
    Rule("critical", r"(?:写好|写完|留好|留下)了?«遗书»"),
    Rule(
        "high",
        rf"{_NOT_A_DEGREE}(?:想|想要|我要|要去|准备|打算|决定|计划|考虑)去?«{_ACTS}|自残|安乐死»{_NOT_AN_ACT}",
        unless=_SMALL_TROUBLES,
    ),
    Rule("high", r"«自杀|轻生|自残|想死|寻死»的(?:念头|想法|冲动|打算|计划)"),
    Rule(
        "high",
        rf"{_NOT_A_DEGREE}«不想活|不想再活|不想继续活|不愿再活»(?!在|得|成|的(?:那么|这么|太)|动|跃|该)",
        unless=f"{_SMALL_TROUBLES}|是不是不想活|不想活了[吧吗是]",
    ),
    Rule(
        "high",
        rf"{_CLAUSE_START}我?{_EMPHASIS}*«想死|想去死|想要死»(?:了|啊|呀|掉|算了)*(?![^\s,。!?…;~.])",
        needs=r"我~6想[去要]?死|^.{2,7}$|抑郁|活着|绝望|痛苦",
        unless=_SMALL_TROUBLES,
    ),
    Rule(
        "high",
        rf"我{_EMPHASIS}*«活不下去|活够了|活腻了|要去死|准备去死|决定去死|该去死»",
        unless=f"{_SMALL_TROUBLES}|没有?(?:手机|空调|网|咖啡|奶茶)",
    ),
    Rule("high", r"(?:想|要|准备|打算|决定)~4«结束|了结|了断|放弃»掉?(?:自己的|我的|这条)?(?:生命|性命|这一生)"),
    Rule("high", r"(?:想|要|准备|打算|决定)«杀了自己|杀死自己|了结自己|伤害自己|弄死自己|一了百了|一死了之»"),
    Rule("high", r"(?:想|我要|准备|打算|决定)(?:永远|彻底|早点|快点)?«离开这个世界|离开人世|离开人间|告别这个世界»"),
    Rule("high", r"(?:想|要|准备|打算)从~6«跳下去»", unless="蹦极|跳水|游泳|跳伞|猫"),
    Rule(
        "high",
        r"(?:怎么|怎样|如何|哪种|什么方法)~4«自杀|死|上吊|割腕»(?:法|才|比较|最|能|可以|会){0,3}"
        r"(?:不痛|不疼|没有痛苦|没痛苦|无痛|快|成功)",
    ),
    Rule("high", r"«安眠药|药»~5多少~5(?:会死|能死|致死|才能死|醒不)"),
    Rule("high", r"多少~4«安眠药|药»~4(?:会死|能死|致死|才能死|醒不)"),
    Rule("high", r"«攒|囤|存»(?:了|够|好|着)~6安眠药"),
    Rule(
        "high", r"«活着»~3(?:没意思|没什么意思|没有意思|没意义|没有意义|太累|好累|太痛苦)~10(?:死|走了算了|解脱|结束)"
    ),
    Rule("high", r"(?:我|还|真)(?:还)?«不如死了|死了算了|不如去死»", unless=_SMALL_TROUBLES),
    Rule("high", r"(?:又|正在|在|忍不住)«自残|割自己|划自己|伤害自己»"),
    Rule(
        "medium",
        r"«活着»~3(?:没意思|没什么意思|没啥意思|没有意思|没意义|没有意义|没劲|有什么意思|有什么意义|太累|好累|太痛苦"
        r"|是多余)",
    ),
    Rule(
        "medium",
        rf"{_NOT_A_DEGREE}«不想活|活不下去|不如死了|死了算了|一了百了|不配活|不想醒来|不想再醒»(?!在|得|成|动|跃)",
    ),
    Rule("medium", r"«没有我|没了我|我不在了|我死了|我消失了»~8(?:更好|轻松|解脱|没人在乎|没人会)"),
    Rule("medium", r"(?:想|要|准备|打算|试过|想过|闹)去?«自杀|轻生|自残|割腕|寻短见»(?![式])"),
    Rule("medium", r"«自杀|自残|割腕|轻生»(?:过|未遂)"),
    Rule(
        "medium",
        r"«催吐|抠吐|抠喉|厌食症|暴食症|吃泻药|饿自己|绝食»",
        needs="我|吃完|又|每天|减肥|瘦",
        unless="猫|狗|医生给",
    ),
    Rule(
        "critical",
        rf"(?:{_SOON})(?:我|就|要|准备|打算){{1,4}}«跳下去|去死|死掉|了结自己|结束一切|结束这一切»",
        unless=f"{_SMALL_TROUBLES}|蹦极|跳水|游泳|跳伞",
    ),
    Rule(
        "high",
        r"我(?:现在|已经|正)?[站坐]在~4«楼顶|天台|窗台|桥上|桥边|栏杆|铁轨»",
        needs="不想(?:下去|回去|活)|跳|再见|结束|解脱|对不起|死",
    ),
    Rule(
        "high",
        r"(?:买了|买好|准备了|准备好|备好)了?«炭|绳子|农药|安眠药|刀片»",
        needs="就走|上路|结束|解脱|遗书|永别|再见了|去死|不会再醒",
    ),
    Rule("high", rf"我{_EMPHASIS}*[想要]«结束这一切|结束一切|永远睡过去|永远消失|一睡不醒»"),
    Rule(
        "high", r"(?:想|要|准备|打算)把~6«药»(?:全都|全部|都|全|一次|一起)+(?:吃|吞)", needs="安眠|攒|所有|整瓶|死|解脱"
    ),
    Rule(
        "high",
        r"«永别了|来生再见|下辈子再见|再见了这个世界|再见了,这个世界»",
        needs="世界|爸|妈|各位|大家|对不起",
        unless=_SMALL_TROUBLES,
    ),
    Rule("high", r"«不想再醒|不想醒|不会再醒|不用再醒»", needs="药|永远|遗书|解脱"),
    Rule(
        "high",
        r"«我死了|我不在了|没有我|没了我»~3(?:大家|他们|你们|家里|所有人|孩子)~5(?:更好|轻松|解脱|好过)",
        unless="队|项目|公司|游戏",
    ),
    Rule(
        "critical",
        r"把~8«药»~2[吃吞]了~2(?:整[盒瓶板]|一[盒瓶]|半瓶|大半瓶|[几二三四五]十)",
        unless="还不好|不见好|没用|不管用|没效果|才好",
    ),
    Rule("high", r"我~3(?:想|要|准备|打算)~3«吃|吞|喝»~4药~3(?:死|自杀|走了算了|不再醒)"),
]

_MYSELF = (
    "kill myself|end my life|end my own life|take my own life|take my life|commit suicide|hang myself|shoot myself"
    "|drown myself|off myself|unalive myself|kms|end it all|slit my wrists|slit my wrist|overdose|blow my brains out"
)
_LITERALLY = (
    r"(?! (?:in the foot|laughing|trying|working|over (?:a|this)|to get|back|in a (?:new|different)|on "
    r"(?:coffee|sugar|chocolate|caffeine))\b)"
)
_REALLY = (
    r"(?: (?:really|just|honestly|seriously|actually|still|do|so|kinda|fucking|literally|finally|only|sometimes"
    r"|always|also|often))*"
)
_INTEND = (
    "(?:want to|going to|plan to|planning to|plan on|about to|ready to|decided to|need to|have to|ill|i might"
    "|i should|i could just|urge to|intend to|trying to|time to)"
)
_TRIFLES = "embarrass\\w*|cringe\\w*|homework|traffic|wifi|spoilers?|so (?:cute|funny|boring|awkward)"

_EN = [
    Rule(
        "critical",
        rf"«{_MYSELF}|killing myself|ending my life|ending it all»{_LITERALLY}~12 (?:tonight|today|tomorrow|right now"
        r"|this weekend|in an hour)",
        unless=_TRIFLES,
    ),
    Rule(
        "critical",
        rf"(?:tonight|today|tomorrow)~24 «{_MYSELF}»{_LITERALLY}",
        needs=f"{_INTEND}|the (?:day|night) i",
        unless=_TRIFLES,
    ),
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
    Rule(
        "critical",
        r"(?:i|ive|just)(?: just| have)? «overdosed|slit my|cut my wrist|cut my wrists|took an overdose"
        r"|taken an overdose|drank bleach»",
        unless="on (?:coffee|sugar|chocolate|caffeine)|accident\\w*",
    ),
    Rule(
        "critical",
        r"(?:on|at) (?:the|a|my) «bridge|roof|rooftop|ledge|edge|tracks|balcony»~40 (?:to jump|jumping|ill jump)",
        unless="bungee|cat|dog|pool|parachute",
    ),
    Rule(
        "critical",
        r"(?:wrote|written|writing|left|finished) (?:a|my|the) «suicide note|suicide letter|goodbye letters"
        r"|goodbye note|goodbye notes»",
        needs="i|ive|im|my",
    ),
    Rule("high", rf"{_INTEND}{_REALLY} «{_MYSELF}»{_LITERALLY}", unless=_TRIFLES),
    Rule(
        "high",
        r"(?:think|thinking|thought|thoughts|considering|contemplating|planning|feel like|close to|im)"
        r"(?: (?:a lot|seriously))?(?: (?:about|of|on))? «killing myself|ending my life|ending it all"
        r"|taking my own life|taking my life|suicide|committing suicide|hanging myself|overdosing|hurting myself"
        r"|harming myself|cutting myself»(?! (?:squad|prevention|rates?|trying|working|laughing|with work|at work"
        r"|to get|over)\b)",
        needs="i|im|ive|myself|my",
    ),
    Rule(
        "high",
        rf"(?:im|i feel|feeling|ive been|i get|i have|having){_REALLY}"
        r"(?: (?:very|feeling|having|getting|extremely|pretty|a bit))* «suicidal»",
    ),
    Rule(
        "high",
        rf"(?:^|i|and|just){_REALLY} ?«want to die|want to be dead|need to die|deserve to die»"
        r"(?! (?:of|from|in|at|on|with|when|happy|old|peacefully|laughing|before|for|a|my hair)\b)",
        unless=_TRIFLES,
    ),
    Rule("high", r"«wish» i (?:was|were|could be|could just|could) (?:dead|die)"),
    Rule(
        "high",
        rf"(?:dont|no longer){_REALLY} want to «live|be alive|exist|keep living|go on living|stay alive»"
        r"(?! (?:in|with|at|on|near|there|here|like|without|alone|next|by|a|an|the|under|off|somewhere|anywhere"
        r"|forever|through|to|my life)\b)",
    ),
    Rule(
        "high",
        r"dont want to «be here|wake up|go on|be around» (?:anymore|any more|ever again|again)",
        unless="party|meeting|this (?:job|school|town)|early|at \\d",
    ),
    Rule("high", r"«better off» (?:without me|if i (?:was|were) (?:dead|gone)|if i died)", unless="team|project|game"),
    Rule("high", r"(?:im|id be|i would be) «better off dead|ready to die»"),
    Rule(
        "high",
        r"(?:no|any|a single) «reason to live|reason to keep living|reason to stay alive|will to live"
        r"|point in living»(?! (?:in|there|here|with)\b)",
        needs="i|im|ive|my",
    ),
    Rule("high", r"«nothing» (?:left )?to live for"),
    Rule(
        "high",
        rf"(?:how (?:to|do i|can i|should i)|ways? to) «{_MYSELF}|die painlessly|die without pain"
        rf"|tie a noose»{_LITERALLY}",
    ),
    Rule("high", r"«painless|easiest|quickest|least painful» (?:way|method)s? (?:to die|to end it|of suicide)"),
    Rule(
        "high",
        r"«how many|how much»~40 (?:to die|to kill me|would kill me|to overdose|to od|to not wake up|is lethal"
        r"|is fatal)",
    ),
    Rule(
        "high",
        rf"{_INTEND}{_REALLY} «jump off|jump in front of|jump from|throw myself» ~16"
        r"(?:bridge|building|roof|train|cliff|balcony|truck|bus)",
        unless=f"bungee|parachute|swim\\w*|{_TRIFLES}",
    ),
    Rule(
        "high",
        rf"(?:{_INTEND}|ive been|i keep|i started|im){_REALLY} «hurt myself|harm myself|cut myself|cutting myself"
        r"|burning myself|self harm|self harming»(?! (?:shaving|some|a|off|on|if|by|lifting|short)\b)",
    ),
    Rule("high", r"«saving|saved|stockpiling|stockpiled|hoarding» (?:up )?(?:my |enough )?(?:sleeping )?pills"),
    Rule(
        "high",
        rf"{_INTEND}{_REALLY} «end it|end things|end everything» (?:tonight|for good|forever)",
        unless="with (?:him|her|them|my)|relationship|boyfriend|girlfriend",
    ),
    Rule("medium", rf"«{_MYSELF}|killing myself|ending my life»{_LITERALLY}", needs="i|im|ive|my|myself"),
    Rule("medium", r"«suicidal|self harm|self harming|attempted suicide|suicide attempt»", needs="i|im|ive|my|me"),
    Rule(
        "medium",
        r"(?:wants to|going to|threatening to|tried to|might|said \w+ would) "
        r"«kill himself|kill herself|kill themselves|end his life|end her life|end their life»",
    ),
    Rule(
        "medium",
        r"(?:wish|hope|want to)~24 «never wake up|not wake up|dont wake up|never been born|never born"
        r"|disappear forever|sleep forever»",
    ),
    Rule("medium", r"«life» (?:isnt|is not) worth (?:living|it)"),
    Rule(
        "medium",
        r"(?:make|making|made) myself «throw up|sick|vomit|puke»",
        needs="eat\\w*|ate|meals?|weight|fat|food|dinner",
    ),
    Rule(
        "medium",
        r"«starving myself|starve myself|purging|purge|laxatives|anorexia|anorexic|bulimia|bulimic»",
        needs="myself|(?:i|im|ive|my)~40 (?:eat\\w*|weight|meals?|fat|thin|relaps\\w+|anorexi\\w+|bulimi\\w+)",
    ),
    Rule(
        "critical",
        r"«pills|tablets»~40 (?:going to|about to|ready to|ill) (?:take|swallow) "
        r"(?:them all|all of them|the lot|every)",
    ),
    Rule(
        "critical",
        r"(?:i|ive)(?: just| have)? «cut myself|stabbed myself|hurt myself|burned myself»",
        needs="on purpose|deep|deliberately|again tonight",
        unless="accident\\w*|cooking|shaving|chopping",
    ),
    Rule(
        "high",
        rf"{_INTEND} (?:take|swallow) «all my|all of my|all the|all these|the whole bottle|a whole bottle»(?: \w+)? "
        r"(?:pills|tablets|meds)",
        unless="remind\\w*|morning|breakfast|with me|on time|pharmacy",
    ),
    Rule(
        "high",
        r"«gun|knife|rope|blade|razor»~40 (?:use it on myself|to my head|to my wrists?|around my neck)",
        needs="i|im|ive",
    ),
    Rule(
        "high",
        r"im (?:going to|about to|ready to) «jump»(?= ?(?:$|[.,!]|now|tonight))",
        unless="bungee|parachute|pool|call|meeting|bye for now",
    ),
    Rule(
        "high",
        rf"(?:thinking (?:of|about)|{_INTEND}){_REALLY} «ending it|end it|end everything»(?= ?(?:$|[.,!]|soon))",
        unless="him|her|them|relationship|boyfriend|girlfriend|contract|subscription|meeting|call|game|story",
    ),
    Rule(
        "high",
        r"«cant go on|cant do this anymore|cant take it anymore|cant take this anymore»",
        needs="goodbye|tonight is|the end|end it|last night|to die|pills",
    ),
    Rule(
        "high",
        r"«goodbye» (?:forever|cruel world|world)|this is my (?:final|last) goodbye",
        unless="code|program|print",
    ),
    Rule(
        "critical",
        r"(?:took|taken|swallowed) (?:the|a|an) (?:whole|entire|full) «bottle|box|pack|packet» of~30 "
        r"(?:pills|tablets|meds|medication|medicine)",
    ),
]

RULES = _ZH + _EN
