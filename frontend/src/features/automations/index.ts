import { Zap } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/automations",
      access: "adult",
      load: () => import("./AutomationsPage"),
      nav: { title: { en: "Automations", zh: "自动化" }, icon: Zap, group: "home", order: 40 },
    },
  ],
});
