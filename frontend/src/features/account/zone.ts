export const browserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

const clockIn = (timeZone: string, at: number) => new Date(at).toLocaleString("en", { timeZone });

/** Whether this device's clock reads differently from one in `zone`. Two names may mean the same time. */
export function differsFromBrowser(zone: string, now = Date.now()): boolean {
  return zone !== browserZone() && clockIn(zone, now) !== clockIn(browserZone(), now);
}
