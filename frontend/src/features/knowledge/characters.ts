import { usePersonas } from "@/features/persona/Avatar";

/** The household's characters, as the options of a field. Knowledge, tables and skills are all granted to them. */
export function useCharacters() {
  return (usePersonas().data?.items ?? []).map(({ id, name }) => ({ value: id, label: name }));
}

export function useCharacterNames() {
  const characters = useCharacters();
  return (ids: string[]) =>
    characters
      .filter(({ value }) => ids.includes(value))
      .map(({ label }) => label)
      .join(", ");
}
