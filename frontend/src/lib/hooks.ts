import { useEffect, useState } from "react";

/** The value once it has stopped changing, for search boxes and previews. */
export function useDebounced<T>(value: T, ms = 250, initial = value): T {
  const [settled, setSettled] = useState(initial);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}

/** Spread `field` into a `SearchField`; `words` follow it once the typing pauses. */
export function useSearch() {
  const [value, onChange] = useState("");
  return { field: { value, onChange }, words: useDebounced(value.trim()) };
}
