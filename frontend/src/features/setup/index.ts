import { Store } from "lucide-react";
import { defineFeature, type Message } from "@/app/feature";

export const planOf = (message?: Message) => (message?.meta.setup as { plan_id: string } | undefined)?.plan_id;

export default defineFeature({
  pages: [
    {
      path: "/plans",
      access: "owner",
      load: () => import("./PlansPage"),
      nav: { title: { en: "Set up a business", zh: "开店向导" }, icon: Store, group: "work", order: 5 },
    },
    { path: "/plans/:planId", access: "owner", load: () => import("./PlanPage") },
  ],
  slots: { underTurn: [{ load: () => import("./PlanLink"), when: ({ message }) => !!planOf(message) }] },
});
