import { type Schema, useGet } from "@/api";
import { useChannelStrings } from "./strings";

type RoomType = Schema<"RoomView">["type"];

export const isGroup = (type: RoomType) => type.endsWith("group");

export const useChannels = () => useGet("/channels").data?.items;

/** The ways of deciding when to speak that make sense in a type of room. */
export function useStrategies() {
  const { strategies } = useChannelStrings();
  return (type: RoomType) => (isGroup(type) ? strategies : { all: strategies.all, silent: strategies.silent });
}
