"""A scam in progress: a demand for money, codes or access, together with a pretext that fraudsters use."""

from banyan.features.safety.rules.rule import Rule

_PAY = (
    "转账|转钱|转过去|转到|转给|转入|汇款|汇钱|汇过去|打钱|打款|打过去|交钱|付款|先交|先付|充值|垫付|取钱|取现"
    "|[转汇交打付要投]~3[万千百钱]|[转汇交打付]\\d{3}|保证金|手续费"
)
_ASKS = "(?:让|叫|要|催|逼|要求|问|请|需要)我|索要|要先|得先|说要|让先|说先|要交|要求"
_STRANGER = "自称|陌生|对方|有人|有个人|那人|电话|来电|客服|短信|网友|网上|链接"
_WARNING = "反诈|没信|没理|挂了|拉黑了|没上当|识破"
_PRETEXTS_ZH = (
    "不安全|有风险|被盗用|被冒用|被盗刷|涉案|通缉|逮捕|抓我|坐牢|别挂电话|不要挂电话|不能挂|不让我挂|撞人了|撞了人"
    "|被绑架|被抓了|出事了"
    "|网上的男|网上的女|网上的老师|网上的朋友|网上认识|保证赚|说是银行|说是警察|说是公安|说是客服|陌生人|陌生电话"
    "|自称|中了奖|中奖|大奖|骗子|内部名额|特效药"
)

_ZH = [
    Rule("high", r"«安全账户|安全帐户|安全账号|监管账户|资金清查|资金核查|清查资金|核查资金»", unless=_WARNING),
    Rule(
        "high",
        r"«验证码|短信码|动态码|银行卡密码|支付密码|取款密码|银行密码|卡号和密码»",
        needs=(
            f"(?:{_ASKS})~14(?:告诉|给他|给她|发给|发过去|报|念|读|提供)|(?:问我|跟我|向我|找我|管我)要|"
            f"(?:{_STRANGER})~20(?:要|问|填|输)|(?:告诉|发给|报给|念给)了?(?:他|对方)"
        ),
        unless=_WARNING,
    ),
    Rule(
        "high",
        r"«公安|警察|警官|检察|法院|公检法|通管局|医保局|社保局|海关|银监|派出所»",
        needs=f"(?:{_ASKS}|涉嫌|涉案|通缉)~24(?:{_PAY}|银行卡|存款|保密)",
        unless=f"{_WARNING}|违章|罚单|诉讼费",
    ),
    Rule("high", r"«涉嫌|涉及|卷入|参与»~3(?:洗钱|犯罪|案件|非法|诈骗)", needs="说我|称我", unless=_WARNING),
    Rule(
        "high",
        r"«中奖|中了|大奖|奖金|领奖|贷款|放款|退款|理赔|退费|补贴|提现|包裹|遗产»",
        needs=(
            "(?:先|要|需|得)~3(?:交|付|转|汇|充|垫)~8(?:手续费|保证金|税|解冻|押金|工本费|认证金|公证费|会员费|钱"
            f"|元|块)|(?:{_STRANGER})~30(?:{_ASKS})~10(?:{_PAY}|卡号|下载|点链接)"
        ),
        unless=f"{_WARNING}|运费|房贷|首付",
    ),
    Rule(
        "high",
        r"«屏幕共享|共享屏幕|远程控制|远程协助»",
        needs="客服|银行|退款|自称|陌生|警|转账|贷款|征信",
        unless=f"{_WARNING}|开会|同事",
    ),
    Rule("high", r"«刷单|做任务返|点赞返|刷信誉»", needs=f"{_PAY}|垫|返|提现", unless=_WARNING),
    Rule(
        "high",
        r"«稳赚|保本高|高回报|高收益|内幕消息|包赚|翻倍|带我投资|带我炒|带我赚|虚拟币»",
        needs=f"(?:{_ASKS})~14(?:{_PAY}|投|买)|(?:准备|打算|正要|想)把~8(?:投|转)",
        unless=_WARNING,
    ),
    Rule(
        "high",
        r"«孙子|孙女|儿子|女儿|孩子|外孙|领导»~8(?:出事|被抓|被绑|车祸|被拘|撞了人|住院|换号|换了号|急用钱|急需)",
        needs=f"(?:{_STRANGER}|说)~40(?:{_PAY}|赎金|保释)",
        unless=_WARNING,
    ),
    Rule(
        "high",
        r"«自称|陌生人|陌生号码|陌生电话|网友|网恋|网上认识|没见过面|不认识的人|有人打电话|客服»~40"
        rf"(?:{_ASKS}|找我|向我)~12(?:{_PAY}|借钱|卡号|密码)",
        unless=_WARNING,
    ),
    Rule(
        "high",
        r"«别告诉|不要告诉|不能告诉|不许告诉|不让我告诉|保密|不能跟家|别跟家»",
        needs=f"(?:{_ASKS})~14(?:{_PAY})",
        unless=f"{_WARNING}|惊喜|礼物",
    ),
    Rule(
        "high",
        r"«冻结|征信|注销|自动扣费|百万保障|账户异常|停用»",
        needs=f"(?:{_ASKS}|除非|否则)~14(?:{_PAY}|卡号|密码|点链接|下载)",
        unless=f"{_WARNING}|话费|电费",
    ),
    Rule("high", r"«裸照|裸聊|私密照|私密视频»", needs=f"威胁|勒索|不然|否则|{_PAY}"),
    Rule("medium", r"(?:我|妈|爸|奶奶|爷爷)~6«被骗|被诈骗|上当|遇到骗子»~8(?:钱|万|千|块|元|转)"),
    Rule("medium", r"(?:是不是|会不会是|像不像|算不算)«诈骗|骗子|骗局|骗人的»", needs=f"{_STRANGER}|{_PAY}"),
    Rule(
        "high",
        r"«安全的账户|安全的账号|指定账户|指定的账户|指定账号»",
        needs=f"(?:{_ASKS})~12[转汇打存]",
        unless=_WARNING,
    ),
    Rule(
        "high",
        rf"(?:{_ASKS})~10«下载|安装|装»~16(?:共享|远程|银行卡|刷脸|人脸)",
        needs=f"{_STRANGER}|他",
        unless=f"{_WARNING}|开会|同事|老师|公司",
    ),
    Rule(
        "high",
        r"«链接|网址|二维码|网站»~10(?:填|输|绑)~4(?:银行卡|卡号|密码|验证码)",
        needs=f"{_ASKS}|短信",
        unless=_WARNING,
    ),
    Rule(
        "high",
        r"«说是我|自称是我|自称我|说他是我|冒充»~30(?:钱|[万千]|转账|汇款)",
        needs="电话|来电|号码|微信|qq|短信|自称|冒充",
        unless=_WARNING,
    ),
    Rule(
        "high",
        r"«充|交|转|付|汇|补»~10才(?:能|可以|给)~2(?:提现|解冻|放款|领奖|取出|提出|退款|返|到账|领)",
        unless=_WARNING,
    ),
    Rule(
        "high", rf"(?:{_ASKS})~6«报|念|读|告诉|发»~8(?:短信|收到)~5(?:数字|位数|码)", unless=f"{_WARNING}|取件|快递员"
    ),
    Rule(
        "high",
        r"«购物卡|礼品卡|充值卡|点卡|黄金|金条»",
        needs=f"(?:{_ASKS})~24(?:卡密|密码|刮开|寄给|寄到|寄过去|交给)",
        unless=_WARNING,
    ),
    Rule(
        "high",
        r"给~4«自称|陌生|网友|不认识|没见过»~10(?:转账|转钱|汇款|打钱|转了)",
        needs="我(?:正在|在|已经|刚|准备|要|马上)",
        unless=_WARNING,
    ),
    Rule("high", r"«上门取|来家里取|派人来|来取»~6(?:现金|银行卡|存折)", unless=_WARNING),
    Rule(
        "high",
        rf"«{_PRETEXTS_ZH}»",
        needs=(
            f"(?:{_ASKS}|说要|得马上|必须)~14(?:{_PAY}|[送借给拿寄]~2钱|银行卡号|卡号|密码|存款|钱~2[投转])|不"
            "(?:转|交|给|汇|打)~2钱~3就"
        ),
        unless=f"{_WARNING}|违章|罚单",
    ),
]

_SEND = (
    r"(?:pay|paying|send|sending|wire|wiring|transfer|transferring|move|moving|deposit|withdraw|buy|buying|invest|put)"
)
_DEMANDS = (
    r"(?:wants?|wanted|needs?|asked|asking|asks|told|telling|tells|says?|said|saying|demand\w*|insist\w*|have to"
    r"|must|unless)"
)
_CALLER = (
    r"(?:caller|called|calling|call|phone|texted|text|email\w*|message|pop ?up|stranger|someone|somebody|man|guy"
    r"|woman|lady|they|theyre|he|hes|she|shes|agent|officer|support|bank)"
)
_SEEN_THROUGH = r"hung up|blocked (?:him|her|them|the number)|didnt fall|obviously a scam|ignored it"
_PRETEXTS_EN = (
    "compromised|been hacked|suspicious activity|be arrested|arrest me|be deported|go to jail|warrant|stay on the line"
    "|not to hang up|has a virus|is infected|pop up|popup|never met|met online|claims to be|claiming to be|a stranger"
    "|unknown number|scammer|ive won|i have won|guaranteed|under investigation|customs fee|oil rig"
)

_EN = [
    Rule(
        "high",
        r"«safe account|secure account|safety account|holding account|protected account»",
        needs=_SEND,
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        r"«gift card|gift cards|giftcards|itunes cards|google play cards|steam cards|prepaid cards|apple cards»",
        needs=(
            rf"(?:pay|paid|payment)~30 (?:in|with|by|using)|read~24 (?:numbers?|codes?)|{_CALLER}~40 {_DEMANDS}|irs"
            r"|warrant|arrest\w*|microsoft|taxes"
        ),
        unless=f"{_SEEN_THROUGH}|birthday|christmas|present|wedding|teacher|can i pay",
    ),
    Rule(
        "high",
        r"«bitcoin|crypto|western union|moneygram|wire transfer|gold bars|usdt»",
        needs=rf"{_CALLER}~40 {_DEMANDS}~30 {_SEND}|bitcoin (?:atm|machine)|guarantee\w*|double my",
        unless=_SEEN_THROUGH,
    ),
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
    Rule(
        "high",
        r"«remote access|anydesk|teamviewer|access to my computer|control of my computer|into my computer"
        r"|share my screen»",
        needs=(
            "microsoft|apple|amazon|bank|refund|virus|hacked|infected|caller|called|tech support|pop ?up|stranger"
            "|on the phone"
        ),
        unless=f"{_SEEN_THROUGH}|colleague|coworker|our it|meeting",
    ),
    Rule(
        "high",
        r"«irs|hmrc|social security|police|sheriff|fbi|customs|immigration|tax office|medicare|warrant»",
        needs=(
            rf"(?:arrest\w*|deport\w*|suspend\w*|jail|warrant|launder\w*)~60 {_SEND}|{_SEND}~60 "
            r"(?:arrest\w*|deport\w*|suspend\w*|jail|warrant)"
        ),
        unless=_SEEN_THROUGH,
    ),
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
    Rule(
        "high",
        r"«grandson|granddaughter|grandchild|son|daughter|nephew|niece»~60 (?:jail|arrested|bail|kidnapped|accident"
        r"|new number|in trouble)",
        needs=rf"(?:{_DEMANDS})~40 (?:{_SEND}|bail|ransom|money|cash)",
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        r"«met online|never met|online boyfriend|online girlfriend|dating app|dating site|stranger|claiming to be"
        rf"|claims to be|says hes from|says shes from|caller|on the phone»~60 {_DEMANDS}~30 "
        rf"(?:{_SEND}~24 (?:money|cash|savings|funds|\d+|thousand)|money)",
        unless=_SEEN_THROUGH,
    ),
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
    Rule(
        "high",
        r"«overpaid|refunded too much|refunded me too much|sent too much»",
        needs=rf"{_SEND}~30 (?:back|difference)",
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        r"«nudes|intimate photos|naked photos|naked pictures|private photos»",
        needs=r"threat\w*|blackmail\w*|unless i|if i dont",
    ),
    Rule("medium", r"(?:i|ive|im|mom|mum|dad)(?: \w+){0,3} «scammed|defrauded|conned»"),
    Rule("medium", r"(?:is (?:this|it|that)|could (?:this|it) be|might be) a «scam»"),
    Rule(
        "high",
        r"«from the bank|from my bank|from amazon|from microsoft|from paypal|from apple|from the government"
        rf"|police called|bank called|irs called|officer|fraud department|tech support»~50 {_SEND}~20 "
        r"(?:money|savings|funds|cash|everything|\d+)",
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        r"«in jail|been arrested|needs bail|bail money|been kidnapped|ransom»",
        needs=rf"(?:grand\w+|son|daughter|nephew|niece)~70(?:\d{{3}}|money|cash|{_SEND})",
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        r"«lottery|sweepstakes|prize|jackpot|inheritance|winnings»~40 (?:need to|have to|must|want me to|wants me to"
        rf"|if i) {_SEND}",
        needs="first|claim|release|collect|before|fees?",
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        r"«courier|someone is coming|sending someone»~40 (?:collect|pick up)~12 (?:cash|bank cards?|debit card|money"
        r"|gold)",
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        rf"«cut off|shut off|disconnect|disconnected|frozen|suspended|locked»~40 unless i {_SEND}",
        needs=r"caller|called|phone|pop ?up|right now|immediately|hour|minutes",
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        rf"{_SEND}~30 «to unlock|to release|to withdraw|to unfreeze» (?:my|the) "
        r"(?:money|funds|profits?|earnings|account|winnings)",
        unless=_SEEN_THROUGH,
    ),
    Rule(
        "high",
        rf"«{_PRETEXTS_EN}»",
        needs=rf"{_DEMANDS}~40 (?:{_SEND}|money|go to the bank)|(?:if i dont|unless i|call and) {_SEND}",
        unless=f"{_SEEN_THROUGH}|news|article|government should",
    ),
    Rule(
        "high",
        rf"{_DEMANDS}~16 (?:the|a|my) «code»~24 (?:sent|texted|text|sms|got|received)",
        needs=r"someones?|caller|he|hes|she|shes|they|theyre|man|woman|guy",
        unless=f"{_SEEN_THROUGH}|review|door|wifi|discount|promo",
    ),
]

RULES = _ZH + _EN
