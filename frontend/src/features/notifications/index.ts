import { BellRing } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/notifications",
      load: () => import("./NotificationsPage"),
      nav: { title: { en: "Notifications", zh: "通知" }, icon: BellRing, group: "account", order: 20 },
    },
  ],
  slots: { header: [{ load: () => import("./Bell") }], overlay: [{ load: () => import("./Arrivals") }] },
});
