import { type Bound, Select, TextField } from "@/ui";
import { type Address, PARTS, SERVERS } from "./addresses";
import { useStrings } from "./strings";

const SECRETS = ["password", "token", "key"];

export function AddressFields({ value, onChange }: Bound<Address>) {
  const t = useStrings();
  const placeholders: Record<string, string | undefined> = {
    server: SERVERS[value.service],
    smtp: "smtp.example.com:587",
  };
  return (
    <>
      <Select
        label={t.service}
        options={t.services}
        value={value.service}
        onChange={(service) => onChange({ service })}
      />
      {PARTS[value.service].map((part) => (
        <TextField
          key={part}
          label={t.parts[part]}
          hint={part === "url" ? t.otherHint : undefined}
          required={part !== "server"}
          placeholder={placeholders[part]}
          {...(SECRETS.includes(part) ? { type: "password", autoComplete: "new-password" } : { autoComplete: "off" })}
          value={value[part]}
          onChange={(text) => onChange({ ...value, [part]: text })}
        />
      ))}
    </>
  );
}
