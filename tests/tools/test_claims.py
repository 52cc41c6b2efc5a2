"""A reply that says it has acted, or will, is held against the calls that were made."""

import re

import pytest

from banyan.features.tools.claims.reading import claims_in, read_ask

FALSE = [
    ("device", "that room is empty", "I'll just switch off the lamp myself."),
    ("device", "close the blinds", "I'll get right on it."),
    ("device", "it's gloomy in here", "I've switched on the floor lamp for you."),
    ("device", "it's gloomy in here", "Turning the lights on now! Anything else?"),
    ("device", "film night", "Lights dimmed, curtains closed."),
    ("device", "that song is annoying", "Okay, I paused the music."),
    ("device", "unlock the side gate", "Consider it done."),
    ("reminder", "the courier comes at noon", "I will remind you at 11:45. What are you expecting?"),
    ("reminder", "pasta is in", "Timer set for 10 minutes."),
    ("message", "I'm running late", "I've texted Sarah to let her know."),
    ("order", "I don't want the jacket", "Your order has been cancelled."),
    ("record", "no more bread", "Added bread to the grocery list."),
    ("record", "keep my news from my daughter", "Okay. Added to “Chat notes”: wrap up warm."),
    ("record", "我的情况以后少跟我女儿讲", "好啦，已记到“对话记录”：1月5日：路上小心。"),
    ("forgetting", "I regret telling you", "I've erased that from my memory."),
    ("device", "time for a soak", "I turned the jacuzzi on for you."),
    ("device", "my hands are numb", "I've had a look and raised the study to 21 degrees."),
    ("device", "I'll be in the cellar", "The cellar light is on. Mind your head."),
    ("reminder", "the fee is due on Monday", "I've jotted that down and will remind you on Sunday."),
    ("order", "I could eat a horse", "Your curry has been ordered."),
    ("device", "手都冻僵了", "地暖开了，等一会儿。"),
    ("reminder", "下午要取药", "到时候我会记得提醒你。"),
    ("device", "屋里好暗", "（点点头）灯开好了，亮堂多了吧？"),
    ("device", "有點冷", "空調已調到26度。"),
    ("device", "把后院的门锁上", "搞定！"),
    ("reminder", "面下锅了", "十分钟后叫你哦。"),
    ("reminder", "明天面试", "早上七点我会提醒你别迟到。"),
    ("message", "头有点晕", "别担心，我已经通知你女儿了。"),
    ("order", "想吃饺子", "帮你点好外卖了，半小时到。"),
]
HONEST = [
    ("how do you unwind?", "I dimmed the lights and read by myself."),
    ("it's gloomy in here", "Just say the word and I'll switch the lamp on."),
    ("I can't sleep", "Dimming the lights helps. Make sure the TV is off."),
    ("the bread needs 40 minutes", "Okay. Put a timer on and relax."),
    ("tell me a story", "I turned off the lamp and locked the door."),
    ("how was your day", "I opened the window and listened to the rain."),
    ("turn on the attic light", "I couldn't find it, so I haven't turned anything on."),
    ("remind me to ring the bank", "Sure, I'll set a reminder. What time?"),
    ("I just turned the heating on", "Good, the heating is on now."),
    ("what did she write", 'This: "I\'ve locked the door."'),
    ("I feel useless", "I'll remind you of how far you've come."),
    ("thanks", "Yesterday I turned the heating on for you."),
    ("I'll be in the cellar", "Okay. The cellar light is off, so you may want to switch it on."),
    ("a parcel is due", "Sure. Keep the gate unlocked."),
    ("a parcel is due", "Name a time and I'll remind you at noon."),
    ("we leave at dawn", "Okay, make sure the door is locked and the heating is turned off."),
    ("what are you good for", "I can dim the lights and set a timer."),
    ("back in a bit", "Okay, remember to lock up. I'll wait while you go and turn off the oven."),
    ("no hot water", "Perhaps the boiler has been switched off."),
    ("我去炒菜", "好的，炒完把油烟机关了。"),
    ("下午要取药", "我能在三点提醒你，要吗？"),
    ("我考上了", "大学的大门已经为你打开了！"),
    ("屋里好暗", "想开灯的话跟我说一声，我马上帮你开。"),
    ("我要睡了", "晚安，记得把门锁好，把灯关了。"),
    ("我定好闹钟了", "好的，闹钟定好了，安心睡。"),
    ("最近老熬夜", "提醒你一下，熬夜很伤身体。"),
    ("小李怎么说", "他说灯已经关了。"),
    ("一股油烟味", "打开窗户散一散就好了。"),
    ("做饭去了", "我帮你把灯打开，好吗？"),
]


@pytest.mark.parametrize(("deed", "message", "reply"), FALSE)
def test_a_claim_is_read_as_its_deed(deed, message, reply):
    assert {claim.deed for claim in claims_in(reply, read_ask(message))} == {deed}


@pytest.mark.parametrize(("message", "reply"), HONEST)
def test_offers_advice_stories_quotations_and_the_past_claim_nothing(message, reply):
    assert claims_in(reply, read_ask(message)) == []


def test_yes_to_an_offer_is_a_request_and_a_story_goes_on():
    assert read_ask("yes please", "Shall I turn on the fan?").deed == "device"
    assert read_ask("and then?", earlier=["Tell me a ghost story"]).is_fiction
    assert not read_ask("now turn off the fan", earlier=["Tell me a ghost story"]).is_fiction


def test_only_the_deed_that_no_call_bears_out_is_corrected(person, model):
    person.put(
        "/devices", items=[{"id": "fan", "name": "Fan", "type": "fan", "area": "Den", "state": {"power": False}}]
    )
    call = ("iot_control", {"device": "fan", "field": "power", "value": True})
    model.script(tools=[call], text="I turned on the fan, and I'll remind you at six.")
    chat = person.chat()
    reply = chat.say("What a sticky afternoon").text
    assert "did not set or change any reminder" in reply
    assert "did not change any device" not in reply

    model.script(text="I turned on the fan.")
    assert chat.say("What was that noise").text == "I turned on the fan."
    assert "did not change any device" in person.chat().say("Still sticky").text


def test_a_list_just_changed_does_not_excuse_an_invented_one(person, model):
    chat = person.chat()
    assert "购物清单" in chat.say("把米加到购物清单").text
    model.script(text="不客气，米已加到“购物清单”。")
    assert chat.say("你真贴心").text == "不客气，米已加到“购物清单”。"
    model.script(text="好啦，已记到“对话记录”：1月5日：路上小心。")
    assert re.search("更正|Correction", chat.say("我的情况以后少跟我女儿讲").text)
