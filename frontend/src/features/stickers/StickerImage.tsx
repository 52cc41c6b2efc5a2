import { type Schema, useBlobUrl } from "@/api";
import { useStrings } from "./strings";

export type Shown = Pick<Schema<"Sticker">, "id" | "emotion" | "caption">;

export function StickerImage({ sticker: { id, emotion, caption } }: { sticker: Shown }) {
  const t = useStrings();
  const url = useBlobUrl("/stickers/{sticker_id}/image", { path: { sticker_id: id } });
  const name = caption || t.sticker(t.emotions[emotion]);
  return (
    <div className="grid size-28 place-items-center text-center text-xs text-muted">
      {url ? <img src={url} alt={name} className="size-28 object-contain" /> : name}
    </div>
  );
}
