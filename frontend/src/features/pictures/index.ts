import { defineFeature } from "@/app/feature";

export default defineFeature({
  slots: {
    composer: [{ load: () => import("./AttachButton"), order: 40 }],
    aboveComposer: [{ load: () => import("./Attached"), when: ({ extras }) => !!extras.attachments }],
    underTurn: [
      {
        load: () => import("./Shown"),
        when: ({ message }) => !!(message?.meta.attachments ?? message?.meta.pictures),
      },
    ],
  },
});
