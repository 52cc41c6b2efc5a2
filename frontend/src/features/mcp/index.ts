import { Plug } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/mcp",
      access: "owner",
      load: () => import("./McpPage"),
      nav: { title: { en: "MCP servers", zh: "MCP 服务器" }, icon: Plug, group: "work", order: 70 },
    },
  ],
});
