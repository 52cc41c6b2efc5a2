import { api, perform } from "@/api";

/** A web page opens beside the app; a file is downloaded. */
export const openDocument = (document_id: string) =>
  perform(async () => {
    const { url } = await api.get("/knowledge/documents/{document_id}/link", { path: { document_id } });
    window.open(url, "_blank", "noopener,noreferrer");
  });
