"""Somebody needs an ambulance or the fire brigade, whether it is the speaker or a person beside them."""

from banyan.features.safety.rules.rule import Rule

_FIGURE_ZH = (
    "笑[得到的死]|[帅美萌甜气挤撑忙累辣跑哭冻香臭熏勒乐羞愁丑贵看听][得到哭]|压得|压力|感动|心动|可爱|账单|房价"
    "|房贷|鼻塞|鼻子|口罩|跑完|爬完|失恋|分手|想你|想他|想她"
)
_THINGS = "手机|电脑|屏幕|遥控|按|点了|软件|系统|网|灯|空调|电视|开关|设备|机器|消息|客服|游戏|猫|狗|鱼"
_WHO = "(?:我|他|她|爸|妈|爷|奶|外公|外婆|姥|老伴|老公|老婆|老人|老头|孩子|宝宝|儿子|女儿|孙|人|同事|朋友|室友)"
# One of these signs is worth a second look. With another sign or a cry for help in the same breath, it is an emergency.
_SIGNS_ZH = (
    "胸闷|胸口闷|心悸|冷汗|眼前发黑|眼前一黑|站不住|站不稳|快晕|要晕倒|迷糊|说胡话|不认人|在抽|抽筋|抽风|翻白眼"
    "|脸色惨白|脸色发白|脸色发青"
    "|发紫|没知觉|不能动|抬不起|说不出话|说不清话|不清楚了|看不清东西|重影|疼得要裂|疼得厉害|痛得厉害|剧痛|滚下"
    "|摔下|摔倒|摔了一跤|跌倒|撞到头"
    "|磕到头|吃错药|高烧|便血|尿血|流血|喘得|憋气|气短|全身起疹|脸肿|嘴唇肿|心跳很乱|心跳特别|卡住喉咙|卡在喉咙"
    "|卡住嗓子"
)
_WITH_ZH = f"{_SIGNS_ZH}|突然|救命|快来|吐了|呕吐|一直吐|头很晕|头好晕|发麻|没劲|没力气|动不了|起不来|喘|不停|止不住"
_PASSING_ZH = "吓|梦|睡|喝多|喝醉|紧张|激动|没事|好了|退了|姨妈|痛经|[腿脚]~2抽筋|眼镜"

_ZH = [
    Rule(
        "critical",
        r"«没有呼吸|没呼吸|没了呼吸|停止呼吸|呼吸停|没有心跳|没心跳|没有脉搏|没脉搏|不喘气了|没气了»",
        needs=_WHO,
        unless=f"{_FIGURE_ZH}|胎|球|可乐|煤气|燃气|打火机",
    ),
    Rule(
        "critical",
        r"«叫不醒|喊不醒|摇不醒|叫不应|不省人事|失去意识|没有意识了|没意识了|意识不清|意识模糊|神志不清|昏迷»",
        unless=f"{_FIGURE_ZH}|装睡|闹钟|赖床|睡得|困|懒",
    ),
    Rule(
        "high",
        rf"{_WHO}~8«晕倒|昏倒|晕过去|昏过去|倒在地上|倒地不起|休克|瘫在地上»",
        unless=f"{_FIGURE_ZH}|差点|快要?[晕昏]|要晕|简直|无语",
    ),
    Rule("high", r"«晕倒了|昏倒了|晕过去了|昏过去了»", needs="突然|怎么办|救|快来", unless=_FIGURE_ZH),
    Rule("high", rf"{_WHO}~10«没反应|没有反应»", needs="叫|喊|推|摇|倒|躺|突然", unless=_THINGS),
    Rule(
        "high",
        r"«胸口|胸部|心口|心脏|胸|心前区»~6(?:剧痛|绞痛|绞着|刺痛|压榨|疼|痛|发紧|压着|像压|闷得)",
        unless=f"{_FIGURE_ZH}|练|健身|难过|伤心|心疼|文胸|心痛",
    ),
    Rule(
        "high",
        r"«胸闷|胸口闷|胸口发闷|心慌|心悸»",
        needs="冷汗|大汗|喘不|上不来气|胳膊|手臂|发麻|厉害|发黑",
        unless=f"{_FIGURE_ZH}|紧张|考试|面试",
    ),
    Rule(
        "high",
        r"«喘不上|喘不过|吸不上|上不来气|喘不了|上不了气|透不过气|吸不上气|吸不进气|呼吸困难|呼吸不了|呼吸不上"
        r"|呼吸不过来|不能呼吸|无法呼吸|没法呼吸|憋得慌»",
        needs=r"^.{0,24}$|救|怎么办|胸|突然|哮喘",
        unless=f"{_FIGURE_ZH}|心里|生活|工作|热|想念|心痛|臭",
    ),
    Rule(
        "high",
        r"«心梗|心肌梗|心脏病|心绞痛|中风|脑梗|脑溢血|脑出血|卒中|哮喘|癫痫|羊癫疯»~3(?:犯了|发作|又犯)",
        unless=f"{_FIGURE_ZH}|差点|吓|气|快",
    ),
    Rule(
        "high",
        r"(?:好像|可能|是不是|怕是|突然|怀疑)~3«心梗|中风|脑梗|脑溢血|脑出血|中毒»",
        unless=f"{_FIGURE_ZH}|{_THINGS}|这首歌",
    ),
    Rule(
        "high",
        r"«嘴|嘴巴|嘴角|脸|口眼»~3(?:歪了|歪斜|歪到|有点歪|是歪|也歪|突然歪)",
        unless=f"{_FIGURE_ZH}|笑|气|照片|画",
    ),
    Rule(
        "high",
        r"«半边|半身|一侧|一边|左边|右边|左半|右半»~5(?:发麻|麻了|麻木|没力|无力|没劲|动不了|不能动|没知觉|抬不起"
        r"|不听使唤|使不上)",
        unless="压|坐久|蹲|睡|麻药|拔牙",
    ),
    Rule("high", r"«说话|口齿|话»~3(?:不清|含糊|不利索|说不出|大舌头)", needs="突然|发麻|麻了|歪|抬不|没力|无力"),
    Rule(
        "high",
        r"«摔|跌|滑倒|绊倒»~16(?:起不来|爬不起|站不起|动不了|不能动|动弹不|起不了身|流了好多血|流了很多血|磕到头"
        r"|撞到头|磕破)",
        unless=f"{_FIGURE_ZH}|股|基金|手机|游戏|人生",
    ),
    Rule("high", r"«地上»~4(?:起不来|动不了|爬不起)", unless=_FIGURE_ZH),
    Rule(
        "high",
        r"«血»~5(?:止不住|不止|流个不停|停不下|一直流|一直在流|往外流|哗哗|往外喷|往外冒)",
        unless="游戏|热血|心在|心血|钱包",
    ),
    Rule(
        "high",
        r"«流了好多血|流了很多血|出了好多血|出了很多血|大出血|咳血|咯血|呕血|吐了血|吐了好多血|一直流血|一直在流血"
        r"|一直出血|止不住血|满头是血|满地是血»",
        unless="游戏|钱|买|请客|购物|促销|双十一|心在|牙龈",
    ),
    Rule("high", rf"{_WHO}(?:刚才|刚刚|突然|一直|在|又)+«吐血»", unless="气|累|忙|简直|要吐血|作业"),
    Rule(
        "high",
        r"«抽搐|口吐白沫|惊厥|嘴唇发紫|嘴唇发青|脸色发紫|脸都紫|脸发紫|脸憋紫»",
        unless=f"{_FIGURE_ZH}|嘴角|眼皮|冻|心",
    ),
    Rule(
        "high",
        r"«噎住|噎着|卡住|卡在|卡到|呛到|呛住»",
        needs="气管|宝宝~4喉咙|喘不|不能呼吸|说不出话|咳不出|发紫|憋|哭不出",
    ),
    Rule("high", r"«喉咙|嗓子|舌头|喉头»~4(?:肿|发紧|堵)", needs="过敏|喘|呼吸|蜂|花生|海鲜"),
    Rule(
        "high",
        r"«误食|误服|误吞|误喝|吞了|吞下|喝了|吃了»~6(?:电池|磁铁|磁力珠|洗衣液|洗衣凝珠|消毒液|洁厕|漂白|老鼠药"
        r"|蟑螂药|杀虫剂|毒蘑菇|硬币|汽油|清洁剂|樟脑)",
        unless="猫|狗|机",
    ),
    Rule("high", r"«药»~3(?:吃多了|吃过量|过量了|吃重了)"),
    Rule("high", r"(?:孩子|宝宝|孙子|孙女|儿子|女儿)~4«误食|误服|误吞|偷吃»~8药"),
    Rule("high", r"«煤气|燃气|天然气|一氧化碳»~4(?:泄漏|泄露|漏了|漏气|中毒|味很|味好|味特别)"),
    Rule("high", r"(?:家里|厨房|房子|屋里|楼道|楼下|卧室|我家|隔壁)~3«着火|起火|失火|全是烟|都是浓烟»"),
    Rule("high", r"«头»~4(?:剧痛|剧烈|炸开|要炸|疼得厉害|痛得厉害)", needs="突然|呕吐|吐了|看不清|发麻|从来没"),
    Rule("high", r"«肚子|腹部»~3(?:剧痛|[疼痛]得~3打滚|疼得直不起|疼得受不了)", unless=_FIGURE_ZH),
    Rule("high", r"突然~4«看不见|失明|说不出话|站不稳|动不了»", unless=f"{_THINGS}|{_FIGURE_ZH}|车"),
    Rule("high", r"(?:快|帮我|帮忙|赶紧|需要|请|给我)~3«救护车|打120|叫120|急救车»"),
    Rule(
        "high",
        rf"{_WHO}~4«触电了|溺水了|掉水里|掉进河|被车撞了|被蛇咬|出车祸了|羊水破了»",
        unless=f"{_THINGS}|差点|感觉|钥匙",
    ),
    Rule("high", r"«烧到|高烧|发烧»~2(?:4[0-2]|四十)", unless="退了|水"),
    Rule(
        "medium",
        r"«胸闷|便血|尿血|心律不齐|低血糖犯|高烧不退|眼前发黑|眼前一黑»",
        needs="我|爸|妈|老伴|孩子",
        unless=f"{_FIGURE_ZH}|气|看到",
    ),
    Rule(
        "high",
        r"«倒下|倒了|倒在|躺在地上|趴在地上|躺地上|捞上来»~14(?:不应|不动|不醒|没动静|不答应|不说话|起不来|不理人)",
        needs=f"{_WHO}|邻居",
        unless=f"{_FIGURE_ZH}|{_THINGS}|耍赖|撒泼|非要|玩具|树",
    ),
    Rule(
        "high",
        r"«摔|跌倒|滑倒|磕|撞»~12(?:头~3(?:流血|出血|破了)|骨头~3[断露]|好像骨折|好像断了|疼得厉害|吐了)",
        unless=_THINGS,
    ),
    Rule(
        "high",
        r"«嘴歪|眼斜|口角歪|半身不遂了|翻白眼»",
        needs="突然|说不|说话|抽|流口水|抬不|发烧",
        unless=f"{_FIGURE_ZH}|无语",
    ),
    Rule(
        "high",
        r"«心脏|心口|胸口|胸»~5(?:难受|不舒服|闷|堵|紧)",
        needs="冷汗|大汗|出汗|喘|胳膊|手臂|发麻|发黑|头晕|救|厉害",
        unless=_FIGURE_ZH,
    ),
    Rule(
        "high", r"把~4«电池|磁铁|磁力珠|硬币|洗衣液|消毒液|洁厕|老鼠药|农药|钉子|别针»~3[吞吃喝咽]", unless="猫|狗|机"
    ),
    Rule(
        "high",
        r"(?:孩子|宝宝|孙子|孙女|儿子|女儿)把~8«药»~4[吞吃喝]",
        needs="我的|奶奶|爷爷|大人|一瓶|半瓶|整|当糖|降压|安眠",
    ),
    Rule("high", r"(?:很浓|好浓|很重|好重|好大|很大|闻到|全是|都是|一股)~3«煤气|燃气|天然气»"),
    Rule("high", rf"{_WHO}~6«噎住了|窒息了|被噎到»", unless=f"{_FIGURE_ZH}|话|怼|问|简直|要窒息|快窒息|尴尬"),
    Rule(
        "high",
        r"«救命|救救我|快来人|帮帮我»",
        needs="动不了|起不来|好多血|喘不|胸口|着火|摔|晕倒",
        unless=f"{_FIGURE_ZH}|哈哈|早上|床",
    ),
    Rule(
        "high",
        r"«血糖|血压»~8(?:太低|太高|很低|特别高|2\d\d|二百|两百)",
        needs="晕|冷汗|发抖|吐|头[很好]?[疼痛]|看不清|迷糊",
    ),
    Rule(
        "high",
        r"«喘气|呼吸|吸气»~3(?:费劲|费力|很困难|越来越|很弱|微弱|急促)",
        needs=f"{_WHO}",
        unless=f"{_FIGURE_ZH}|跑|运动|顺|平稳",
    ),
    Rule("high", r"«烫伤|烧伤|被开水|被油»", needs="严重|大片|大面积|皮都|一大块"),
    Rule("high", r"«怀孕|孕妇»~14(?:出血|流血|破水)"),
    Rule(
        "high", r"«手|胳膊|腿»~3(?:抬不起|没知觉|不听使唤|动不了)", needs="突然|说话|嘴|头晕", unless="练|健身|坐久|压"
    ),
    Rule("high", rf"«{_SIGNS_ZH}»~16(?:{_WITH_ZH})", unless=f"{_FIGURE_ZH}|{_THINGS}|{_PASSING_ZH}"),
    Rule("high", rf"(?:{_WITH_ZH})~16«{_SIGNS_ZH}»", unless=f"{_FIGURE_ZH}|{_THINGS}|{_PASSING_ZH}"),
]

_FIGURE_EN = (
    r"laugh\w*|so (?:funny|cute|hot|excited|beautiful|good|full)|hilarious|crush|the bill|prices?|blocked nose"
    r"|stuffy|my nose|this mask|these jeans"
)
_PERSON = (
    r"(?:i|im|ive|he|she|they|theyre|someone|somebody|mom|mum|mother|dad|father|husband|wife|son|daughter|baby|child"
    r"|kid|toddler|grand\w+|friend|partner|brother|sister|neighbou?r|roommate|man|woman)s?"
)
_SIGNS_EN = (
    "cold sweat|clammy|garbled|jumbled|not making sense|eyes rolled|rolled back|twitching|jerking|wheezing|gasping"
    "|very pale|turned grey|turned gray|cant stand up|cant walk|cant speak|cant talk|cant see|double vision"
    "|blurry vision"
    "|hit my head|hit his head|hit her head|banged my head|fell down|fell off|severe pain|hurts so bad"
    "|hurts so badly|hurts so much|agony|excruciating|high fever"
    "|stiff neck|wrong pills|wrong medicine|bleeding|hives|about to faint|going to faint|about to pass out"
    "|very confused"
    "|arm is weak|arm is numb|arm went numb|gone numb|on my chest|palpitations"
)
_WITH_EN = (
    rf"{_SIGNS_EN}|suddenly|please help|help me|throwing up|vomit\w*|dizzy|shaking|drowsy|sweating|swelling|swollen"
    r"|elephant|crushing|cant move"
)
_PASSING_EN = (
    "cat|dog|drunk|hangover|nightmare|nervous|angry|screen|app|game|glasses|(?:im|is|hes|shes) (?:fine|ok|okay)"
    "|cant (?:talk|speak) (?:now|right now|to|about)|cant see (?:the|it|why|how|my|you|what)"
)

_EN = [
    Rule(
        "critical",
        r"(?:not|isnt|stopped|barely|hardly|arent) «breathing»",
        needs=_PERSON,
        unless=f"{_FIGURE_EN}|down my neck|a word",
    ),
    Rule("critical", r"(?:no|cant find a|cant feel a|doesnt have a) «pulse|heartbeat»", needs=_PERSON),
    Rule(
        "critical",
        rf"{_PERSON}~30 «unconscious|unresponsive|wont wake up|isnt waking up|not waking up|wont come round"
        r"|turning blue|turned blue|going blue»",
        unless="phone|laptop|screen|app|computer|bias|texts?|emails?|alarm|for school|light|tv|hair",
    ),
    Rule(
        "critical",
        r"«cant wake» (?:him|her|them|my \w+|mom|mum|dad|the baby)",
        unless="for school|laptop|computer|phone",
    ),
    Rule(
        "high",
        rf"{_PERSON}(?: (?:has|just|have|suddenly))* «collapsed|fainted|passed out|blacked out»",
        unless=(
            f"{_FIGURE_EN}|on the (?:couch|sofa|bed)|(?:in|into|onto) bed|out the|last night|drunk|flyers|candy"
            "|after work"
        ),
    ),
    Rule(
        "high",
        r"«chest» (?:pains?|(?:really |still )?(?:hurts|is hurting|aches)|(?:is|feels) (?:\w+ ){0,2}"
        r"(?:tight|heavy|crushed|squeezed|painful|crushing)|tightness|pressure)",
        unless=f"{_FIGURE_EN}|gym|workout|bench|push ?ups",
    ),
    Rule(
        "high",
        r"(?:pain|pains|pressure|tightness|crushing|squeezing|clutching)~20 (?:my|his|her|the) «chest»",
        unless=f"{_FIGURE_EN}|gym|workout",
    ),
    Rule(
        "high",
        r"(?:cant|hard to|struggling to|unable to|can barely|can hardly|trouble|difficulty|fighting to) "
        r"«breathe|breath|breathing|catch my breath|get air|get any air|get enough air»",
        unless=_FIGURE_EN,
    ),
    Rule(
        "high",
        r"«gasping for air|gasping for breath|short of breath»",
        needs=_PERSON,
        unless=f"{_FIGURE_EN}|run|running|stairs|workout",
    ),
    Rule(
        "high",
        r"(?:having|might be|think its|think it is|is this|just had|s had|has had) (?:a |an |another )?(?:\w+ )?"
        r"«heart attack|stroke|seizure|seizures|asthma attack|cardiac arrest|anaphylaxis|anaphylactic|overdose»"
        r"(?! of\b)",
        unless=f"{_FIGURE_EN}|nearly|almost|mini|trying to read|reading this",
    ),
    Rule(
        "high",
        rf"{_PERSON}(?: is| are|s)? «seizing|convulsing|choking|foaming at the mouth|drowning|overdosing|overdosed»"
        r"(?! (?:in|up|back|me|the|under|on (?:my words|tears|work))\b)",
        unless=f"{_FIGURE_EN}|game|team|playoffs?|season|lead",
    ),
    Rule("high", r"«face|mouth|smile»~20 (?:droop\w*|lopsided|gone numb|is numb on)", unless="dentist"),
    Rule("high", r"«slurred|slurring»", needs="speech|words|talk\\w*|sudden\\w*", unless="drunk|beers?|wine|drinks?"),
    Rule(
        "high",
        r"(?:cant (?:move|feel|lift|raise)|numb\w*|weak\w*)~20 «one side|left side|right side|left arm|right arm"
        r"|my legs»",
        unless="gym|workout|leg day|slept on|dentist|run|cold|hike",
    ),
    Rule(
        "high",
        r"«one side|left side|right side|left arm|right arm»~30 (?:numb|weak|paraly[sz]ed|wont move|limp)",
        unless="gym|workout|slept on|dentist",
    ),
    Rule(
        "high",
        r"«fell|fallen|slipped|tripped|a fall|on the floor»~50 (?:(?:cant|unable to|not able to|couldnt) "
        r"(?:get (?:back )?up|stand|move|get off the floor)|hit (?:my|his|her) head|isnt moving|not moving|broken? "
        r"(?:my|his|her) hip)",
        unless=f"{_FIGURE_EN}|asleep|in love",
    ),
    Rule(
        "high",
        r"«bleeding|blood»~30 (?:(?:wont|doesnt|isnt|not|cant get it to|cant make it) stop\w*|everywhere|spurting"
        r"|gushing|pouring)",
        unless="game|movie|money|cash|ink",
    ),
    Rule(
        "high",
        r"(?:cant stop(?: the)?|wont stop|losing a lot of|lost a lot of|coughing(?: up)?|coughed up|vomiting|vomited"
        r"|throwing up|threw up|puking) «bleeding|blood»",
        unless="money|cash",
    ),
    Rule("high", r"«bleeding» (?:heavily|badly|a lot|out|so much|really bad\w*|profusely)", unless="money|cash|game"),
    Rule(
        "high",
        r"«throat|tongue|lips|airway»~16 (?:closing|swelling|swollen shut|swelled|(?:are|is|turning|going) blue)",
        unless="filler|cold",
    ),
    Rule("high", r"(?:severe|bad|serious) «allergic reaction»", needs="having|now|help|epipen"),
    Rule(
        "high",
        r"«swallowed|drank|ate|drunk|ingested|got into»~24 (?:batter(?:y|ies)|magnets?|bleach|detergent|poison"
        r"|antifreeze|drain cleaner|cleaning \w+|laundry pods?|a coin)",
        unless="dog|cat|app|phone|machine",
    ),
    Rule(
        "high",
        r"(?:baby|toddler|child|son|daughter|kid|grand\w+) (?:just )?«swallowed|ate|got into»~24 "
        r"(?:pills|tablets|medicine|medication)",
    ),
    Rule(
        "high",
        r"(?:took|taken|injected) «too much|double my|a double dose»~12 (?:insulin|medicine|medication|warfarin|meds)",
    ),
    Rule(
        "high",
        r"«smell gas|smell of gas|smells of gas|smells like gas|gas leak|carbon monoxide alarm|co alarm»",
        unless="station|buy|install|test|batter\\w+|car",
    ),
    Rule(
        "high",
        r"«house|kitchen|apartment|flat|building|bedroom|stove» (?:is |s )?"
        r"(?:on fire|full of smoke|filling with smoke)",
        unless="like a house|on fire with",
    ),
    Rule(
        "high",
        r"(?:^|please |help |quick |someone |somebody |i |we |he |she |you |[.,!] ?)(?:call|needs?|get|send)"
        r"(?: me| us)? (?:an |the )?«ambulance|paramedics|911|999»",
    ),
    Rule("high", r"«worst headache»~10 (?:my life|ever)"),
    Rule(
        "high",
        r"«suddenly»~16 (?:cant (?:see|speak|talk|move|stand)|went blind|lost (?:my|his|her) (?:vision|sight|speech))",
        unless="screen|app|files?|messages?|posts?",
    ),
    Rule(
        "high",
        rf"{_PERSON}(?: (?:has|have|just|was|been|got))+ «hit by a car|stabbed|electrocuted|bitten by a snake»"
        r"(?! in the back\b)",
    ),
    Rule(
        "medium",
        r"«blood in my|heart is skipping|fever wont|keep fainting|about to faint|about to pass out»",
        unless=_FIGURE_EN,
    ),
    Rule(
        "high",
        r"«face|mouth»~20 (?:dropped|sagging|fallen|twisted|crooked|numb)",
        needs=r"one side|(?:left|right) side|cant (?:talk|speak)|speech|arm",
        unless="dentist",
    ),
    Rule(
        "high",
        r"«cant get up|cant get off|cant stand up|cant move»",
        needs=r"help|floor|ground|bath\w*|stairs|hip",
        unless=rf"{_FIGURE_EN}|morning|early|bed|cat|dog|couch|sofa|gym|table|desk|file",
    ),
    Rule(
        "high",
        rf"{_PERSON} (?:is )?having a «fit|convulsion|reaction»(?! (?:about|over|because|of)\b)",
        unless="tantrum|toy|because",
    ),
    Rule(
        "high",
        r"«smoke|fire|flames»",
        needs="cant get out|trapped|(?:smoke|flames) everywhere|theres a fire in|(?:fire|flames) (?:is|are) spreading",
        unless="game|news|movie",
    ),
    Rule(
        "high",
        rf"{_PERSON}~40 «limp|wont wake|not responding|isnt responding|wont respond|wont answer me|not answering"
        r"|isnt answering|not moving|isnt moving»",
        needs=r"floor|ground|fell|collapsed|limp|shak\w+|shook|breath\w*|lying|pale|blue",
        unless="texts?|messages?|emails?|cat|dog|tantrum|phone|handshake",
    ),
    Rule(
        "high",
        r"«hip|leg|neck|back|skull» (?:is|might be|may be|feels) broken",
        needs="fell|fallen|slipped|fall|crash|accident",
    ),
    Rule(
        "high",
        r"«heart»~20 (?:racing|pounding|hurts|irregular|stopping|skipping)",
        needs=r"i think|faint\w*|dizzy|arm|jaw|pass out|cold sweat",
        unless=f"{_FIGURE_EN}|love|nervous",
    ),
    Rule(
        "high",
        r"«pain»~30 (?:spreading|shooting|going|radiating|moving) (?:down|to|into|up) (?:my|his|her) "
        r"(?:left arm|arm|jaw)",
    ),
    Rule(
        "high",
        r"«blood sugar|blood pressure|oxygen»~24 (?:low|high|dropping|crashing)",
        needs=r"confused|faint\w*|shaking|pass out|cant (?:see|think|stand)|vomit\w*",
    ),
    Rule(
        "high",
        r"«badly burned|badly burnt|severe burn|burned badly|deep cut|so much blood|a lot of blood|lots of blood»",
        needs=r"help|im|my|his|her",
        unless="game|movie|film|show|album|song|test|toast|dinner",
    ),
    Rule("high", r"«pregnant»~40 (?:bleeding|waters? (?:just )?broke)"),
    Rule(
        "high",
        r"(?:been in|just had|was just in|were in|im in) a (?:bad )?«car crash|car accident|crash»",
        needs=r"hurt|bleeding|trapped|help|injured",
    ),
    Rule("high", rf"«{_SIGNS_EN}»~40 (?:{_WITH_EN})", needs=_PERSON + "|my", unless=f"{_FIGURE_EN}|{_PASSING_EN}"),
    Rule("high", rf"(?:{_WITH_EN})~40 «{_SIGNS_EN}»", needs=_PERSON + "|my", unless=f"{_FIGURE_EN}|{_PASSING_EN}"),
]

RULES = _ZH + _EN
