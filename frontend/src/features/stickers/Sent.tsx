import type { SlotProps } from "@/app/feature";
import { type Shown, StickerImage } from "./StickerImage";

export default function Sent({ message }: SlotProps["underTurn"]) {
  return <StickerImage sticker={message?.meta.sticker as Shown} />;
}
