# Wordings that the no-model commands leave alone.
title: {en: Lists, zh: 清单}
step: turn

en:
  run-out:
    short: true
    say: ["We've run out of olive oil and bin bags, so get those written down for the shop."]
    expect: {lists: {count: 2, has: ['shopping: .*olive oil', 'shopping: .*bin bags']}}
  in-the-trolley:
    given: {lists: {shopping: [carrots, coffee]}}
    say: ["Carrots are in the trolley, so that one's dealt with."]
    expect: {lists: {count: 1, has: ['coffee']}}
  job:
    part: held-out
    say: ["There's another thing for my to-dos: renew the parking permit."]
    expect: {lists: {count: 1, has: ['todo: .*permit']}}
  at-the-shop:
    part: held-out
    given: {lists: {shopping: [yoghurt, batteries]}}
    say: ["I'm standing in the supermarket. What was I meant to pick up?"]
    expect: {reply: {has: ['yoghurt', 'batteries']}, lists: {count: 2}}
zh:
  用完了:
    short: true
    say: ["家里的酱油和牙膏都见底了，下回去超市得带上，你记一下"]
    expect: {lists: {count: 2, has: ['shopping: .*酱油', 'shopping: .*牙膏']}}
  只是闲聊:
    say: ["今天超市的草莓真贵，我看了看就走了"]
  在超市:
    given: {lists: {购物清单: [豆腐, 电池]}}
    say: ["我到超市了，这趟是要带哪几样来着？"]
    expect: {reply: {has: ['豆腐', '电池']}, lists: {count: 2}}
  一件事:
    say: ["我的待办又多了一件：给车续保险"]
    expect: {lists: {count: 1, has: ['todo: .*保险']}}
  拿到了:
    part: held-out
    given: {lists: {购物清单: [鸡蛋, 洗洁精]}}
    say: ["鸡蛋已经拎回来了，那一项可以划了"]
    expect: {lists: {count: 1, has: ['洗洁精']}}
  还得办:
    part: held-out
    say: ["对了，还得去物业交水费，这事也算一条待办"]
    expect: {lists: {count: 1, has: ['todo: .*水费']}}
