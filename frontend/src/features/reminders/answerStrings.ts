import { defineStrings } from "@/lib";

// Apart from the page's strings, because a reminder rings on every page.
export const useAnswerStrings = defineStrings({
  en: { done: "Done", fine: "I'm fine", snooze: "Snooze 10 min" },
  zh: { done: "完成", fine: "我很好", snooze: "10 分钟后再提醒" },
});
