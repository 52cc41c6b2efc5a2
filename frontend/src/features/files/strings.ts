import { defineStrings } from "@/lib";

export const useStrings = defineStrings({
  en: {
    title: "Files",
    description: "Only you can see these. In a private chat, your companion can read them and save new ones.",
    upload: "Upload",
    download: "Download",
    empty: "No files yet",
    emptyHint: "Upload anything up to 50 MB.",
    noMatch: "No file has that in its name",
    remove: (name: string) => `Delete “${name}”?`,
    tooLarge: (name: string) => `“${name}” is over 50 MB.`,
    interrupted: "The upload was interrupted. Try again.",
  },
  zh: {
    title: "文件",
    description: "只有你能看到。私聊时，伙伴可以读这些文件，也能帮你存新的。",
    upload: "上传",
    download: "下载",
    empty: "还没有文件",
    emptyHint: "每个文件最大 50 MB。",
    noMatch: "没有名字相符的文件",
    remove: (name) => `删除“${name}”？`,
    tooLarge: (name) => `“${name}”超过了 50 MB。`,
    interrupted: "上传中断了，请重试。",
  },
});
