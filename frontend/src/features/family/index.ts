import { HeartHandshake } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    { path: "/pair", access: "public", load: () => import("./PairPage") },
    {
      path: "/family",
      load: () => import("./FamilyPage"),
      nav: { title: { en: "Family care", zh: "家人关怀" }, icon: HeartHandshake, group: "home", order: 30 },
    },
  ],
  slots: { overlay: [{ load: () => import("./EmergencyAlert") }] },
});
