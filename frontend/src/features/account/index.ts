import { Settings } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    { path: "/sign-in", access: "public", load: () => import("./SignInPage") },
    {
      path: "/settings",
      load: () => import("./SettingsPage"),
      nav: { title: { en: "Settings", zh: "设置" }, icon: Settings, group: "account", order: 10 },
    },
  ],
});
