import { FlaskConical, House } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/home",
      load: () => import("./HomePage"),
      nav: { title: { en: "Home", zh: "家居" }, icon: House, group: "home", order: 10 },
    },
    {
      path: "/playground",
      load: () => import("./PlaygroundPage"),
      nav: { title: { en: "Playground", zh: "理解测试" }, icon: FlaskConical, group: "home", order: 90 },
    },
  ],
  slots: { aboveComposer: [{ load: () => import("./StatusBar"), order: 10 }] },
});
