/** The parts that have something to say, with dots between them. */
export const dotted = (...parts: unknown[]) => parts.filter(Boolean).join(" · ");

export function shortened(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length).join("")}…` : text;
}

/** Any JSON value as the text of a field or a cell. */
export const asText = (value: unknown) =>
  value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value);
