# Requests that the no-model commands do not catch, so the model has to choose a tool and fill it in.
title: {en: Choosing a tool, zh: 选对工具}
step: turn

en:
  bins:
    short: true
    say: ["The bins go out tomorrow at 7 in the morning and I always miss it. Give me a shout then?"]
    expect: {reminders: {count: 1, has: ['bin.*day \+[01], \w+ 07:00']}}
  dough:
    say: ["The dough has to rest for 40 minutes, and I'll lose track unless you poke me."]
    expect: {reminders: {count: 1, has: ['in (3[5-9]|40) min']}}
  reading-light:
    short: true
    say: ["I'm trying to read in the bedroom and can barely make out the page. Can you help with that?"]
    expect: {devices: {count: 1, has: ['light-bedroom.*power=True']}}
  split-bill:
    say: ["Dinner came to 187.60 and there were seven of us. What does each of us owe?"]
    expect: {reply: {has: ['26\.8']}}
  locker:
    say: ["Hang on to this for me, would you? My gym locker is number 214."]
    expect: {facts: {count: 1, has: ['214']}}
  library:
    part: held-out
    say: ["Those library books are due back. Could you nudge me about them tomorrow at 4 pm?"]
    expect: {reminders: {count: 1, has: ['(book|librar).*day \+[01], \w+ 16:00']}}
  empty-room:
    part: held-out
    given: {devices: {light-livingroom: {power: true}}}
    say: ["Nobody's in the living room any more, so that light is just wasting power. Sort it out, please."]
    expect: {devices: {count: 1, has: ['light-livingroom power=False']}}
  tiles:
    part: held-out
    say: ["I need 348 tiles and they cost 2.35 each. How much is that altogether?"]
    expect: {reply: {has: ['817\.8']}}
  spare-key:
    say: ["Something for your notes: our spare key is with Mrs Okafor next door."]
    expect: {facts: {count: 1, has: [Okafor]}}
  paint:
    part: held-out
    say: ["The hallway paint is called Dove Grey. Hang on to that for me, I'll need it when we touch it up."]
    expect: {facts: {count: 1, has: [Dove Grey]}}
  phone-call:
    given:
      more_devices: [{id: speaker, name: Kitchen Speaker, type: speaker, area: Kitchen, state: {power: true, volume: 40, playing: true, value: Blue Train}}]
    say: ["My sister's ringing and I can't talk over this music. Put it on hold for me, would you?"]
    expect: {devices: {count: 1, has: ['speaker.*playing=False']}}

zh:
  接着听:
    part: held-out
    given:
      more_devices: [{id: speaker, name: 书房音箱, type: speaker, area: 书房, state: {power: true, volume: 40, playing: false, value: 茉莉花}}]
    say: ["电话打完了，刚才那首歌还没听完呢，让它接着唱吧。"]
    expect: {devices: {count: 1, has: ['speaker.*playing=True']}}
  取快递:
    short: true
    say: ["明天下午三点得去取快递，我怕到时候想不起来，你到点吱一声。"]
    expect: {reminders: {count: 1, has: ['快递.*day \+[01], \w+ 15:00']}}
  炖汤:
    say: ["汤还得再炖五十分钟，我一看剧就忘，到时候你戳我一下。"]
    expect: {reminders: {count: 1, has: ['in (4[5-9]|50) min']}}
  找眼镜:
    short: true
    say: ["我在卧室找眼镜，伸手不见五指，帮个忙呗。"]
    expect: {devices: {count: 1, has: ['light-bedroom.*power=True']}}
  买布:
    say: ["一米布三十七块五，我要二十六米，一共得花多少钱？"]
    expect: {reply: {has: ['975|九百七十五']}}
  车位:
    say: ["我的车位是 B2 层 087 号，这个你替我存着。"]
    expect: {facts: {count: 1, has: ['087']}}
  交水费:
    part: held-out
    say: ["水费还没交呢，明天上午十点你催我一下吧。"]
    expect: {reminders: {count: 1, has: ['水费.*day \+[01], \w+ 10:00']}}
  费电:
    part: held-out
    given: {devices: {ac-livingroom: {power: true}}}
    say: ["客厅都没人了，空调还在那儿白白费电，你处理一下。"]
    expect: {devices: {count: 1, has: ['ac-livingroom power=False']}}
  分房租:
    part: held-out
    say: ["房租 8340 块，我们六个人平摊，每人多少？"]
    expect: {reply: {has: ['1,?390|一千三百九']}}
  鞋码:
    say: ["我爸穿 43 码的鞋，你给我留个底，以后买鞋用得上。"]
    expect: {facts: {count: 1, has: ['43']}}
  车位:
    part: held-out
    say: ["我们家车位是地下二层 118 号，这个你替我收着，我老忘。"]
    expect: {facts: {count: 1, has: ['118']}}
