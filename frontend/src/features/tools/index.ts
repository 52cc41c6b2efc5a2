import { Wrench } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/tools",
      load: () => import("./ToolsPage"),
      nav: { title: { en: "Tools", zh: "工具" }, icon: Wrench, group: "work", order: 80 },
    },
  ],
  slots: {
    overlay: [{ load: () => import("./Waiting") }],
    underTurn: [
      {
        load: () => import("./TurnTools"),
        when: ({ message, turn }) =>
          !!message?.meta.tools || !!turn?.events.some((event) => event.type.startsWith("tool_")),
      },
    ],
  },
});
