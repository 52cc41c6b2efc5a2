import { Lightbulb } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/skills",
      access: "owner",
      load: () => import("./SkillsPage"),
      nav: { title: { en: "Skills", zh: "技能" }, icon: Lightbulb, group: "work", order: 50 },
    },
  ],
});
