"""Cuts text into atoms: English words, numbers, Chinese characters and marks."""

import re
import unicodedata

# Traditional and simplified, in pairs. Names and sentences are folded alike, so a character that is not listed
# still matches itself.
_PAIRS = (
    "開开關关燈灯門门鎖锁簾帘調调溫温濕湿溼湿廳厅臥卧廚厨書书陽阳臺台檯台衛卫間间車车庫库電电視视風风氣气機机"
    "熱热涼凉煖暖紅红綠绿藍蓝黃黄顏颜幫帮請请給给為为爲为設设換换變变點点兩两個个這这裡里裏里嗎吗麼么麽么沒没"
    "還还現现狀状態态幾几著着閉闭啟启啓启將将動动聲声減减強强滅灭側侧邊边後后戶户廁厕樓楼頂顶掃扫淨净飲饮爐炉"
    "壺壶飯饭煙烟鍋锅紗纱捲卷葉叶牆墙頭头帶带閣阁園园兒儿嬰婴辦办會会議议過过遊游戲戏儲储謝谢煩烦勞劳駕驾順顺"
    "並并與与時时別别許许讓让銷销復复剛刚纔才來来們们處处於于經经當当詢询訴诉確确認认檢检對对數数値值從从麵面"
    "覺觉睏困準准備备攝摄華华檔档滿满製制運运轉转東东餘余統统體体響响線线圍围號号術术總总級级裝装應应該该無无"
    "妳你囉啰嘍喽唄呗喲哟夠够較较實实內内獨独緊紧攏拢塊块盞盏樣样離离遠远長长隻只斷断遞递麗丽廣广鏡镜櫃柜"
)
_FOLD = str.maketrans(_PAIRS[::2] + "’‘", _PAIRS[1::2] + "''")
_ATOM = re.compile(r"(?<![a-z\d])-\d+|\d+(?:\.\d+)?|[a-z]+(?:'[a-z]+)?|[^\s\-_\ufe0f]|\n")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().translate(_FOLD)


def atoms(text: str) -> list[str]:
    found = _ATOM.findall(fold(text))
    return [atom.replace("'", "") if len(atom) > 1 else atom for atom in found]


def phrase(text: str) -> str:
    """The form in which phrases are compared: atoms with a space between them."""
    return " ".join(atoms(text))


def is_chinese(text: str) -> bool:
    return any("一" <= character <= "鿿" for character in text)


def spell(spaced: str) -> str:
    """A phrase as people write it."""
    return spaced.replace(" ", "") if is_chinese(spaced) else spaced
