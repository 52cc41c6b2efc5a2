import { api, postForm } from "@/api";
import type { Path } from "@/api/client";
import { defineStrings } from "@/lib";

// Apart from the page's strings, because these load with the chat.
const useStrings = defineStrings({
  en: { tooLarge: (name: string) => `“${name}” is over 50 MB.`, interrupted: "The upload was interrupted. Try again." },
  zh: { tooLarge: (name) => `“${name}”超过了 50 MB。`, interrupted: "上传中断了，请重试。" },
});

const DIRECT_LIMIT = 4 * 1024 * 1024;
const MAX_BYTES = 50 * 1024 * 1024;

export type OnProgress = (share: number) => void;

/** fetch cannot tell how much has been sent. */
function put(url: string, file: Blob, onProgress?: OnProgress): Promise<void> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    xhr.onloadend = () =>
      xhr.status >= 200 && xhr.status < 300 ? resolve() : reject(new Error(useStrings.now().interrupted));
    xhr.open("PUT", url);
    xhr.send(file);
  });
}

/** Puts a file among the person's own. A temporary one is only for passing on as a `file_id`. */
export async function storeFile(file: File, options: { temporary?: boolean; onProgress?: OnProgress } = {}) {
  const { temporary = false, onProgress } = options;
  if (file.size <= DIRECT_LIMIT && !temporary) return postForm("/files", { file });
  const { id, url } = await api.post("/files/uploads", { body: { name: file.name, size: file.size, temporary } });
  await put(url, file, onProgress);
  return api.post("/files/{file_id}/complete", { path: { file_id: id } });
}

/** Posts a file of up to 50 MB to any route that takes `file` or `file_id`. */
export async function sendFile<P extends Path<"post">>(
  route: P,
  file: File,
  options: { fields?: Record<string, string>; path?: object; query?: object; onProgress?: OnProgress } = {},
) {
  const { fields = {}, onProgress, ...address } = options;
  if (file.size > MAX_BYTES) throw new Error(useStrings.now().tooLarge(file.name));
  const stored = file.size > DIRECT_LIMIT ? await storeFile(file, { temporary: true, onProgress }) : undefined;
  const form: Record<string, string | Blob> = stored ? { file_id: stored.id } : { file };
  return postForm<P>(route, { ...form, ...fields }, address);
}
