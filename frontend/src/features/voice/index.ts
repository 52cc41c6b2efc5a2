import { AudioLines } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/voice",
      load: () => import("./VoicePage"),
      nav: { title: { en: "Voice", zh: "语音" }, icon: AudioLines, group: "companion", order: 70 },
    },
  ],
  slots: {
    composer: [{ load: () => import("./VoiceButtons"), order: 60 }],
    aboveComposer: [{ load: () => import("./VoiceBar"), order: 90 }],
    messageActions: [{ load: () => import("./ReadAloud"), when: ({ message }) => message.role === "assistant" }],
  },
});
