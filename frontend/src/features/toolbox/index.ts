import { Globe, Wrench } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/toolbox",
      access: "adult",
      load: () => import("./ToolboxPage"),
      nav: { title: { en: "Try a tool", zh: "试用工具" }, icon: Wrench, group: "work", order: 60 },
    },
    {
      path: "/admin/web-access",
      access: "admin",
      load: () => import("./WebAccessPage"),
      nav: { title: { en: "Web access", zh: "联网设置" }, icon: Globe, group: "admin", order: 60 },
    },
  ],
});
