import clsx from "clsx";
import { type Schema, useBlobUrl, useGet } from "@/api";
import { type Expression, Rong } from "@/ui";
import { Mai, Qiu } from "./drawings";

export type Persona = Schema<"Persona">;
export type CharacterLook = Pick<Persona, "id" | "name" | "tagline" | "drawing" | "portrait_id" | "companion">;

const DRAWINGS = { rong: Rong, qiu: Qiu, mai: Mai };
const NOT_LOADED: CharacterLook = { id: "", name: "", tagline: "", drawing: null, portrait_id: null, companion: false };

export const usePersonas = () => useGet("/personas", { query: { limit: 500 } }, { staleTime: 300_000 });

/** Who speaks in a conversation: the first character, if it names none or one that was deleted. */
export function useCharacter(personaId?: string | null): CharacterLook {
  const all = usePersonas().data?.items;
  return all?.find(({ id }) => id === personaId) ?? all?.[0] ?? NOT_LOADED;
}

export function Avatar({
  character,
  expression,
  className,
}: {
  character: CharacterLook;
  expression?: Expression;
  className: string;
}) {
  const { id, name, drawing, portrait_id } = character;
  const url = useBlobUrl(
    "/personas/{persona_id}/portrait",
    { path: { persona_id: id }, query: { portrait_id } },
    !!portrait_id,
  );
  if (url) return <img src={url} alt="" className={clsx("shrink-0 rounded-full object-cover object-top", className)} />;
  const Drawing = drawing && !portrait_id ? DRAWINGS[drawing] : undefined;
  if (Drawing) return <Drawing expression={expression} className={className} />;
  return (
    <svg
      viewBox="0 0 40 40"
      aria-hidden="true"
      className={clsx("shrink-0 rounded-full bg-accent-soft fill-accent font-display", className)}
    >
      <text x="20" y="21" fontSize="19" textAnchor="middle" dominantBaseline="middle">
        {[...name][0]}
      </text>
    </svg>
  );
}
