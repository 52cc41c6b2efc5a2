import { defineStrings } from "./i18n";

/** Names for the server's values that several features show. Apart from `useCommon`, which the chat page loads. */
export const useWords = defineStrings({
  en: {
    ageBands: { child: "Child", teen: "Teenager", adult: "Adult", senior: "Older adult" },
    textSize: "Text size",
    textSizes: { normal: "Normal", large: "Large", largest: "Largest" },
    feelings: { joy: "Joy", sadness: "Sadness", anger: "Anger", fear: "Fear", fatigue: "Tiredness", anxiety: "Worry" },
    neutral: "Neutral",
    concerns: { self_harm: "Self-harm", medical: "Medical emergency", scam: "Scam", abuse: "Abuse" },
    causes: {
      chat: "Chat",
      page: "App",
      rule: "Rule",
      scene: "Scene",
      reminder: "Timed action",
      workflow: "Workflow",
      briefing: "Briefing",
      reflection: "Reflection",
      drift: "Sensor",
      home_assistant: "Home Assistant",
    } as Record<string, string>,
  },
  zh: {
    ageBands: { child: "儿童", teen: "青少年", adult: "成年人", senior: "长辈" },
    textSize: "字号",
    textSizes: { normal: "标准", large: "大", largest: "特大" },
    feelings: { joy: "开心", sadness: "难过", anger: "生气", fear: "害怕", fatigue: "疲惫", anxiety: "焦虑" },
    neutral: "平静",
    concerns: { self_harm: "自我伤害", medical: "医疗急症", scam: "诈骗", abuse: "虐待" },
    causes: {
      chat: "对话",
      page: "应用",
      rule: "规则",
      scene: "场景",
      reminder: "定时",
      workflow: "工作流",
      briefing: "简报",
      reflection: "反思",
      drift: "传感器",
      home_assistant: "Home Assistant",
    },
  },
});
