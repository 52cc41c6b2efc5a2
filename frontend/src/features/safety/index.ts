import { ChartSpline, LifeBuoy } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    { path: "/safety", access: "public", load: () => import("./ProtocolPage") },
    {
      path: "/mood",
      load: () => import("./MoodPage"),
      nav: { title: { en: "Mood", zh: "心情" }, icon: ChartSpline, group: "companion", order: 70 },
    },
    {
      path: "/admin/safety",
      access: "admin",
      load: () => import("./CountsPage"),
      nav: { title: { en: "Safety counts", zh: "安全统计" }, icon: LifeBuoy, group: "admin", order: 70 },
    },
  ],
  slots: { underTurn: [{ load: () => import("./UnderTurn"), when: ({ message }) => !!message?.meta.safety }] },
});
