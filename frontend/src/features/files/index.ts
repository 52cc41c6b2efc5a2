import { FolderOpen } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/files",
      load: () => import("./FilesPage"),
      nav: { title: { en: "Files", zh: "文件" }, icon: FolderOpen, group: "work", order: 30 },
    },
  ],
});
