import { FolderLock } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/privacy",
      load: () => import("./PrivacyPage"),
      nav: { title: { en: "Your data", zh: "我的数据" }, icon: FolderLock, group: "account", order: 40 },
    },
  ],
});
