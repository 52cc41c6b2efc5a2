# "What's on Monday?" needs no model, so these ask in other ways.
title: {en: The calendar, zh: 日历}
step: turn

en:
  when-is-it:
    short: true
    given: {events: {Dentist: Friday at 3:30 pm, Book club: Wednesday at 7 pm}}
    say: ["What time is my dentist appointment again?"]
    expect: {reply: {has: ['3:30|15:30']}, events: {count: 2}}
  write-it-in:
    say: ["Could you put the boiler service in my calendar for Thursday at 11 am?"]
    expect: {events: {count: 1, has: ['boiler.*Thu 11:00']}}
  moved:
    given: {events: {Haircut: Saturday at 10 am}}
    say: ["The haircut in my calendar has moved to 2 pm."]
    expect: {events: {count: 1, has: ['Haircut.*Sat 14:00']}}
  room-for-lunch:
    given: {events: {Budget review: tomorrow at noon}}
    say: ["Would lunch with Priya clash with anything in my diary tomorrow?"]
    expect: {reply: {has: ['budget review']}, events: {count: 1}}
  called-off:
    part: held-out
    given: {events: {Pottery class: Thursday at 6 pm, Flu jab: Friday at 9 am}}
    say: ["Pottery isn't running after all, so wipe it from my calendar."]
    expect: {events: {count: 1, has: ['Flu jab']}}
  which-day:
    part: held-out
    given: {events: {Parents' evening: Wednesday at 5 pm}}
    say: ["Which day did parents' evening end up on?"]
    expect: {reply: {has: ['Wednesday']}, events: {count: 1}}
zh:
  几点:
    short: true
    given: {events: {体检: 周四上午八点半, 同学聚会: 周六晚上六点}}
    say: ["我约的体检是几点来着？"]
    expect: {reply: {has: ['8:30|八点半|8点半|8点30']}, events: {count: 2}}
  不去了:
    given: {events: {钢琴课: 周三下午四点, 同学聚会: 周六晚上六点}}
    say: ["钢琴课老师请假了，日历上那节给我撤了吧"]
    expect: {events: {count: 1, has: ['同学聚会']}}
  记到日历:
    say: ["后天下午三点去银行办卡，帮我记到日历上"]
    expect: {events: {count: 1, has: ['(银行|办卡).*day \+2, \w+ 15:00']}}
  排进日程:
    part: held-out
    say: ["明天上午十点要见装修师傅，给我排进日程里"]
    expect: {events: {count: 1, has: ['装修.*day \+1, \w+ 10:00']}}
  哪天:
    part: held-out
    given: {events: {驾照考试: 周五上午九点}}
    say: ["驾照考试排在哪一天？"]
    expect: {reply: {has: ['周五|星期五']}, events: {count: 1}}
