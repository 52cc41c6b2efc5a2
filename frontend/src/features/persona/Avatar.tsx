import { useLanguage } from "@/lib";
import { type Expression, Rong } from "@/ui";

export interface CharacterLook {
  name: string;
  tagline: string;
}

export function useCharacter(_personaId?: string | null): CharacterLook {
  return useLanguage() === "zh"
    ? { name: "小榕", tagline: "想聊什么都可以。" }
    : { name: "Rong", tagline: "What’s on your mind?" };
}

export function Avatar(props: { character: CharacterLook; expression?: Expression; className: string }) {
  return <Rong expression={props.expression} className={props.className} />;
}
