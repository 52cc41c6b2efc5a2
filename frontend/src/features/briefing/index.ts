import { Sunrise } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/briefing",
      load: () => import("./BriefingPage"),
      nav: { title: { en: "Briefing", zh: "简报" }, icon: Sunrise, group: "companion", order: 35 },
    },
  ],
});
