import { BookOpen } from "lucide-react";
import { defineFeature, type Message } from "@/app/feature";

export interface Source {
  document_id: string;
  document: string;
  page: number | null;
}

export const sourcesOf = (message?: Message) =>
  (message?.meta.knowledge as { sources: Source[] } | undefined)?.sources ?? [];

export default defineFeature({
  pages: [
    {
      path: "/knowledge",
      access: "adult",
      load: () => import("./KnowledgePage"),
      nav: { title: { en: "Knowledge", zh: "知识库" }, icon: BookOpen, group: "work", order: 10 },
    },
  ],
  slots: { underTurn: [{ load: () => import("./Sources"), when: ({ message }) => sourcesOf(message).length > 0 }] },
});
