import { ChartNoAxesGantt } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/traces",
      load: () => import("./TracesPage"),
      nav: { title: { en: "Traces", zh: "运行记录" }, icon: ChartNoAxesGantt, group: "account", order: 90 },
    },
    { path: "/traces/:traceId", load: () => import("./TracePage") },
  ],
});
