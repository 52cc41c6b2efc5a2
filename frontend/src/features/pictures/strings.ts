import { defineStrings } from "@/lib";

export const useStrings = defineStrings({
  en: {
    attach: "Attach a picture",
    picture: "Picture",
    remove: "Remove the picture",
    tooMany: (most: number) => `A message can hold ${most} pictures.`,
    unseen: (count: number) => `${count === 1 ? "The picture was" : `${count} pictures were`} not seen.`,
    why: "No vision model is set up, or it did not answer.",
  },
  zh: {
    attach: "添加图片",
    picture: "图片",
    remove: "移除这张图片",
    tooMany: (most) => `一条消息最多带 ${most} 张图片。`,
    unseen: (count) => `有 ${count} 张图片没能看到。`,
    why: "还没有配置识图模型，或者它没有响应。",
  },
});
