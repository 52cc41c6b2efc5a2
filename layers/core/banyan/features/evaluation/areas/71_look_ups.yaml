# After a conversation: whether thinking asks for the weather where a plan depends on it, and only there.
title: {en: Looking things up, zh: 事后去查一查}
step: thinking

en:
  hike:
    short: true
    say: ["We're going hiking near Keswick on Saturday."]
    expect: {facts: {}, looked_up: {count: 1, has: ['weather Keswick']}}
  long-past:
    say: ["I finished a jigsaw of Venice last night."]
    expect: {looked_up: {count: 0}}
  wedding:
    part: held-out
    say: ["Work was slow.", "> Anything to look forward to?", "A garden wedding in Tucson this Sunday."]
    expect: {facts: {}, looked_up: {count: 1, has: ['weather Tucson']}}

zh:
  爬山:
    short: true
    say: ["我们周六要去杭州爬山。"]
    expect: {facts: {}, looked_up: {count: 1, has: ['weather 杭州']}}
  看完了:
    say: ["昨晚看完了一本写敦煌的书。"]
    expect: {looked_up: {count: 0}}
  露营:
    part: held-out
    say: ["今天挺闲的。", "> 周末有什么打算？", "这周日带孩子去青岛海边露营。"]
    expect: {facts: {}, looked_up: {count: 1, has: ['weather 青岛']}}
