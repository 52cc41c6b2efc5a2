import { Cpu, Gauge } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/admin/models",
      access: "admin",
      load: () => import("./ModelsPage"),
      nav: { title: { en: "Models", zh: "模型" }, icon: Cpu, group: "admin", order: 10 },
    },
    {
      path: "/usage",
      load: () => import("./UsagePage"),
      nav: { title: { en: "Usage", zh: "用量" }, icon: Gauge, group: "account", order: 80 },
    },
  ],
  slots: { aboveComposer: [{ load: () => import("./ModelStatus"), order: 0 }] },
});
