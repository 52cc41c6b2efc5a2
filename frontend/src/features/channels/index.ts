import { Contact, Inbox, RadioTower } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/inbox",
      access: "adult",
      load: () => import("./InboxPage"),
      nav: { title: { en: "Inbox", zh: "收件箱" }, icon: Inbox, group: "work", forStaff: true, order: 1 },
    },
    { path: "/inbox/:roomId", access: "adult", load: () => import("./RoomPage") },
    {
      path: "/customers",
      access: "adult",
      load: () => import("./CustomersPage"),
      nav: { title: { en: "Customers", zh: "客户" }, icon: Contact, group: "work", forStaff: true, order: 2 },
    },
    {
      path: "/channels",
      access: "adult",
      load: () => import("./ChannelsPage"),
      nav: { title: { en: "Channels", zh: "渠道" }, icon: RadioTower, group: "work", forStaff: true, order: 3 },
    },
  ],
  slots: { settings: [{ load: () => import("./Pairing") }, { load: () => import("./ApiTokens") }] },
});
