import { useAll, useMe } from "@/api";

export const useMembers = () => useAll("/household/members").data ?? [];

export function useOtherMembers() {
  const me = useMe();
  return useMembers().filter(({ id }) => id !== me.id);
}

/** Everyone on the server, for an administrator. */
export const useUsers = () => useAll("/admin/users").data ?? [];

export const peopleOptions = (people: { id: string; display_name: string }[]) =>
  people.map(({ id, display_name }) => ({ value: id, label: display_name }));
