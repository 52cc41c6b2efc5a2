import { defineFeature } from "@/app/feature";

export default defineFeature({
  parts: [
    {
      page: "/admin/server",
      id: "operations",
      title: { en: "Health", zh: "运行状况" },
      load: () => import("./Overview"),
      place: "lead",
      access: "admin",
    },
    {
      page: "/admin/server",
      id: "backups",
      title: { en: "Backups", zh: "备份" },
      load: () => import("./Backups"),
      place: "folded",
      access: "admin",
      order: 5,
    },
    {
      page: "/admin/server",
      id: "days",
      title: { en: "Speed and cost by day", zh: "每日速度与花费" },
      load: () => import("./Days"),
      place: "folded",
      access: "admin",
      order: 10,
    },
    {
      page: "/admin/server",
      id: "jobs",
      title: { en: "Jobs", zh: "后台任务" },
      load: () => import("./Jobs"),
      place: "folded",
      access: "admin",
      order: 10,
    },
    {
      page: "/admin/server",
      id: "logs",
      title: { en: "Logs", zh: "日志" },
      load: () => import("./Logs"),
      place: "folded",
      access: "admin",
      order: 20,
    },
    {
      page: "/admin/server",
      id: "storage",
      title: { en: "Storage", zh: "存储" },
      load: () => import("./Storage"),
      place: "folded",
      access: "admin",
      order: 35,
    },
  ],
});
