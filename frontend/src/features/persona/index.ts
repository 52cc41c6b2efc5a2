import { Drama, Sparkles } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/characters",
      load: () => import("./CharactersPage"),
      nav: { title: { en: "Characters", zh: "角色" }, icon: Drama, group: "companion", order: 10 },
    },
    { path: "/characters/:personaId", access: "adult", load: () => import("./editor/EditorPage") },
    {
      path: "/inner-life",
      access: "adult",
      load: () => import("./life/InnerLifePage"),
      nav: { title: { en: "Inner life", zh: "心事" }, icon: Sparkles, group: "companion", order: 30 },
    },
    { path: "/desk", bare: true, load: () => import("./desk/Desk") },
  ],
  slots: {
    chatStatus: [{ load: () => import("./Status"), order: 0 }],
    newConversation: [{ load: () => import("./Picker"), order: 0 }],
    messageActions: [{ load: () => import("./NextGreeting"), when: ({ message }) => !!message.meta.greeting }],
    trace: [{ load: () => import("./Replay"), access: "adult" }],
  },
});
