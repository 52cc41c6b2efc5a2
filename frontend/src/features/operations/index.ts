import { Activity } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/admin/operations",
      access: "admin",
      load: () => import("./OperationsPage"),
      nav: { title: { en: "Operations", zh: "运行状况" }, icon: Activity, group: "admin", order: 5 },
    },
  ],
});
