"""A daughter in New York, and her mother in Shanghai who has only WeChat, for a week in which the clocks change."""

from datetime import datetime, time, timedelta

import time_machine

from banyan.features.family import day, requests
from banyan.features.family.models import CareSetUp, NewMedicine
from banyan.features.health import service as health
from banyan.features.health.models import HealthLimit
from banyan.features.history import service as history
from banyan.features.notifications import dispatch
from banyan.features.notifications.store import notifications
from banyan.kernel import clock
from tests.channels.conftest import Shop, platform  # noqa: F401
from tests.channels.test_wechat import Family


class Week(Family):
    def relative(self, name):
        household = {"household_id": self.daughter.household_id, "role": "member", "age_band": "senior"}
        return self.shop.still.person("zh", password=None, display_name="王兰", **household)

    def until(self, day_of_march, hour, minute=0):
        """In Shanghai. Returns what reached her phone."""
        moment = datetime(2025, 3, day_of_march, hour, minute, 30, tzinfo=self.mother.zone)
        return "\n".join(self.wait((moment - clock.now()).total_seconds()))

    def speak(self, text):
        return "\n".join(self.say(type=3, voice_item={"text": text}))

    def ask(self, text):
        return self.shop.still.say(self.daughter, text, self.chat)

    def news(self):
        """The daughter's unread notifications."""
        unread = [each for each in notifications.listing(self.host.db, self.daughter.id, None, 99) if not each.read_at]
        notifications.mark_read(self.host.db, self.daughter.id)
        return "\n".join(each.text for each in reversed(unread))

    def morning(self, day_of_march):
        assert "降压" in self.until(day_of_march, 8)
        assert "已完成" in self.speak("吃了")
        assert "今天还好吗" in self.until(day_of_march, 10)


def test_a_week_of_care_from_afar(still, platform, model, monkeypatch):  # noqa: F811
    # Nothing is delivered while this clock stands still, so waiting for it is of no use.
    monkeypatch.setattr(dispatch, "deliver_now", lambda host, sent, _: notifications.outcome(host.db, sent))
    with time_machine.travel(datetime.fromisoformat("2025-03-03T20:00+08:00").timestamp(), tick=False) as traveller:
        week = Week(lambda answer, **options: Shop(still, platform, traveller, answer, **options))
        host, daughter, mother = week.host, week.daughter, week.mother
        week.chat = history.create_session(host, host.db, daughter).id
        week.scan()
        week.speak("你好")

        # Monday: the daughter proposes, and her mother answers each question by voice.
        medicines = [NewMedicine(name=name, when="every day at 8am") for name in ("降压药", "阿司匹林")]
        wanted = CareSetUp(
            medicines=medicines, check_in_at=time(10), background=["我以前是小学老师"], share=["readings", "emergency"]
        )
        requests.propose(host, daughter, mother, wanted)
        assert "想让我提醒你" in "".join(week.wait(30))
        for question in ("阿司匹林", "问你好不好", "小学老师", "用药情况", "读数", "每天的问候", "有危险"):
            assert question in week.speak("可以")
        week.speak("不可以")
        assert "said no to: emergencies" in week.news()
        health.set_limits(host, daughter, mother, [HealthLimit(measure="systolic", unit="mmHg", high=150)])

        # Tuesday: one word for both doses, a high reading, and a message each way.
        week.morning(4)
        assert "158/95" in week.speak("血压一百五十八，九十五")
        assert "blood pressure 158/95 mmHg, today (Monday, March 3) at 9:00 pm your time, outside" in week.news()
        week.ask("Tell Mum I'll call on Sunday")
        assert "has not arrived yet" in week.ask("yes")
        week.wait(30)
        assert "让我转告你：“I'll call on Sunday”" in week.phone.shown[-1]
        assert "was delivered" in week.news()
        week.speak("跟我闺女说一声")
        week.speak("对")
        week.speak("星期天我在家")
        assert week.news() == "王兰 asked me to tell you: “星期天我在家”"

        # Wednesday: only one is taken, until the daughter has been told of the other.
        week.until(5, 8)
        assert "还没有确认：吃药：阿司匹林" in week.speak("降压药吃了")
        week.until(5, 8, 45)
        assert "has not confirmed “吃药：阿司匹林”, due today (Tuesday, March 4) at 7:00 pm" in week.news()
        status = week.ask("How is Mum?")
        assert all(part in status for part in ("8:45 am where 王兰 is", "阿司匹林: ⚠ missed", "confirmed at 8:00 am"))
        week.speak("阿司匹林也吃了")
        assert "has now confirmed" in week.news()
        week.until(5, 10)
        week.speak("今天头有点晕")

        # Thursday and Friday: the dizziness persists, and a medicine runs out.
        week.morning(6)
        week.speak("还是头晕")
        assert week.news() == ""
        week.until(7, 8)
        week.speak("降压药吃了，阿司匹林没有了")
        assert week.news() == "王兰 has run out of medicine: 吃药：阿司匹林."
        week.until(7, 10)
        assert "已经有 3 天了" in week.speak("我又头晕了，跟邻居吵了一架")
        assert "on 3 days now: dizziness" in week.news()
        assert "邻居" not in week.ask("How is Mum?")

        # Saturday: she does not answer the check-in, and afterwards stops sharing her readings.
        week.morning(8)
        week.until(8, 12, 5)
        assert "has not answered the daily check-in" in week.news()
        week.speak("别再把血压告诉我闺女了")
        assert "stopped sharing with you: readings" in week.news()
        week.speak("血压一百七，一百")
        assert week.news() == ""
        assert "170" not in week.ask("How is Mum?")

        # Sunday and Monday: New York's clocks go forward, and her doses stay at eight.
        week.morning(9)
        week.speak("挺好的")
        week.until(10, 8, 35)
        assert "due today (Sunday, March 9) at 8:00 pm" in week.news()
        seen = day.of(host.db, mother, daughter)
        assert [each.due_at.astimezone(mother.zone).hour for each in seen.entries] == [8, 8, 10]
        assert [(clock.now() - each.due_at > timedelta(days=3), each.state) for each in seen.missed_before] == [
            (True, "ran_out")
        ]
        assert (seen.readings_before, week.phone.refused) == ([], [])
