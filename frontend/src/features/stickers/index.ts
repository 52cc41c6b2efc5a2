import { Sticker } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/stickers",
      access: "owner",
      load: () => import("./StickersPage"),
      nav: { title: { en: "Stickers", zh: "表情包" }, icon: Sticker, group: "companion", order: 80 },
    },
  ],
  slots: {
    chatStatus: [{ load: () => import("./Arrivals") }],
    underTurn: [{ load: () => import("./Sent"), when: ({ message }) => !!message?.meta.sticker }],
  },
});
