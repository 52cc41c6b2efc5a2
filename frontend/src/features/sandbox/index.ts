import { SquareTerminal } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/sandbox",
      access: "adult",
      load: () => import("./SandboxPage"),
      nav: { title: { en: "Sandbox", zh: "沙箱" }, icon: SquareTerminal, group: "work", order: 80 },
    },
  ],
});
