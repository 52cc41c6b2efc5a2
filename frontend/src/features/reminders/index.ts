import { AlarmClock } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/reminders",
      load: () => import("./RemindersPage"),
      nav: { title: { en: "Reminders", zh: "提醒" }, icon: AlarmClock, group: "companion", order: 30 },
    },
  ],
  slots: { overlay: [{ load: () => import("./Ringing") }] },
});
