import { Table2 } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/tables",
      access: "owner",
      load: () => import("./TablesPage"),
      nav: { title: { en: "Tables", zh: "表格" }, icon: Table2, group: "work", order: 20 },
    },
    { path: "/tables/:tableId", access: "owner", load: () => import("./TablePage") },
  ],
});
