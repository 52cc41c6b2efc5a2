import { defineStrings } from "@/lib";

/** Apart from the page's own, since these load with every page. */
export const useBarStrings = defineStrings({
  en: {
    bell: (unread: number) => (unread ? `Notifications, ${unread} unread` : "Notifications"),
    open: "Open",
  },
  zh: {
    bell: (unread) => (unread ? `通知，${unread} 条未读` : "通知"),
    open: "查看",
  },
});
