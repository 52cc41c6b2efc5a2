import { api } from "@/api";

/** A web page opens beside the app; a file is downloaded. */
export async function openDocument(id: string) {
  const { url } = await api.get("/knowledge/documents/{document_id}/link", { path: { document_id: id } });
  window.open(url, "_blank", "noopener,noreferrer");
}
