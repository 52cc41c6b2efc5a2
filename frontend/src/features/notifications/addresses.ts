export type Part =
  "server" | "topic" | "key" | "smtp" | "from" | "password" | "to" | "sid" | "token" | "sender" | "phone" | "url";
export type Service = "ntfy" | "bark" | "schan" | "mail" | "sms" | "other";
export type Address = { service: Service } & Partial<Record<Part, string>>;

export const SERVERS: Partial<Record<Service, string>> = { ntfy: "ntfy.sh", bark: "api.day.app" };
export const PARTS: Record<Service, Part[]> = {
  ntfy: ["server", "topic"],
  bark: ["server", "key"],
  schan: ["key"],
  mail: ["smtp", "from", "password", "to"],
  sms: ["sid", "token", "sender", "phone"],
  other: ["url"],
};

/** The Apprise URL for what was typed. A server is reached over TLS unless it is written with http://. */
export function urlOf(address: Address): string {
  const part = (name: Part) => encodeURIComponent(address[name]?.trim() ?? "");
  const digits = (name: Part) => address[name]?.replace(/\D/g, "");
  const server = address.server?.trim() || SERVERS[address.service] || "";
  const at = `${server.startsWith("http://") ? "" : "s"}://${server.replace(/^https?:\/\/|\/+$/g, "")}`;
  const smtp = address.smtp?.trim() ?? "";
  return {
    ntfy: `ntfy${at}/${part("topic")}?mode=private`,
    bark: `bark${at}/${part("key")}`,
    schan: `schan://${part("key")}`,
    mail: `mailtos://${smtp}?user=${part("from")}&pass=${part("password")}&from=${part("from")}&to=${part("to")}&smtp=${smtp.split(":")[0]}${smtp.endsWith(":465") ? "&mode=ssl" : ""}`,
    sms: `twilio://${part("sid")}:${part("token")}@${digits("sender")}/${digits("phone")}`,
    other: address.url?.trim() ?? "",
  }[address.service];
}
