import { Workflow } from "lucide-react";
import { defineFeature } from "@/app/feature";

export default defineFeature({
  pages: [
    {
      path: "/workflows",
      access: "owner",
      load: () => import("./WorkflowsPage"),
      nav: { title: { en: "Workflows", zh: "工作流" }, icon: Workflow, group: "work", order: 40 },
    },
    { path: "/workflows/:workflowId", access: "owner", load: () => import("./WorkflowPage") },
  ],
});
