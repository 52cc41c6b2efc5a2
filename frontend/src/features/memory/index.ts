import { Brain } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/memory",
      load: () => import("./MemoryPage"),
      nav: { title: { en: "Memory", zh: "记忆" }, icon: Brain, group: "companion", order: 20 },
    },
  ],
  slots: {
    messageActions: [{ load: () => import("./WhyButton"), when: ({ message }) => message.role === "assistant" }],
  },
});
