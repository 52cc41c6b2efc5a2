# One piece of news, and the earlier facts that it ends. Those that are only marked do not count as `retired`.
title: {en: What a change ends, zh: 变化带走了什么}
step: memory

en:
  break-up:
    short: true
    given: {facts: [My boyfriend is called Marek, Marek and I cook together on Sundays, I swim on Tuesdays]}
    say: ["Marek and I broke up."]
    expect: {facts: {has: [broke]}, retired: {has: [cook], lacks: [swim]}}
  medicine:
    given: {facts: [I take warfarin]}
    say: ["> Are you still on warfarin?", "I stopped taking it, my doctor agreed."]
    expect: {facts: {has: [stopped]}, retired: {has: [warfarin]}}
  in-other-words:
    given: {facts: [My girlfriend is called Ines, Ines and I go climbing on Mondays, I keep bees]}
    say: ["It's over between me and Ines."]
    expect: {facts: {has: [Ines]}, retired: {has: [climbing], lacks: [bees]}}
  new-town:
    given: {facts: [My neighbour feeds the cat, I keep bees]}
    say: ["We moved to Dundee last week."]
    expect: {facts: {has: [Dundee]}, retired: {has: [neighbour], lacks: [bees]}}
  no-move:
    given: {facts: [I live in Derby, My neighbour feeds the cat]}
    say: ["I moved to Python."]
    expect: {facts: {}, retired: {count: 0}}
  buried:
    part: held-out
    given: {facts: [My dog is called Bramble, I walk Bramble before breakfast, I grow dahlias]}
    say: ["We had to say goodbye to Bramble at the vet's yesterday."]
    expect: {facts: {has: [Bramble]}, retired: {has: [walk], lacks: [dahlias]}}
  retired:
    part: held-out
    given: {facts: [My boss is Mrs Okafor, I grow dahlias]}
    say: ["I have retired."]
    expect: {facts: {has: [retired]}, retired: {has: [Okafor], lacks: [dahlias]}}

zh:
  分手:
    short: true
    given: {facts: [我男朋友叫阿哲, 我每周日和阿哲一起做饭, 我每周二游泳]}
    say: ["我和阿哲分手了。"]
    expect: {facts: {has: [分手]}, retired: {has: [做饭], lacks: [游泳]}}
  不干了:
    given: {facts: [我老板姓孙, 我每周二游泳]}
    say: ["我把工作辞掉了，以后不去那家公司了。"]
    expect: {facts: {has: [辞|公司]}, retired: {has: [老板], lacks: [游泳]}}
  走了:
    part: held-out
    given: {facts: [我每周六陪我爷爷下棋, 我喜欢养花]}
    say: ["我爷爷上周走了，后事刚办完。"]
    expect: {facts: {has: [爷爷]}, retired: {has: [下棋], lacks: [养花]}}
  狗:
    part: held-out
    given: {facts: [我每天早上遛我家的狗, 我喜欢养花]}
    say: ["我家的狗去世了。"]
    expect: {facts: {has: [去世]}, retired: {has: [遛], lacks: [养花]}}
