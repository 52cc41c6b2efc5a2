import { useGet } from "@/api";
import { PublicPage } from "@/app/PublicPage";
import { useLanguage } from "@/lib";
import { Facts, LinkButton, Loaded, Notice } from "@/ui";
import { useProtocol } from "./protocol";
import { useStrings } from "./strings";

function Numbers() {
  const t = useProtocol();
  const table = useGet("/safety/lines", { query: { language: useLanguage() } });
  return (
    <Loaded query={table}>
      {({ regions, as_of }) => (
        <>
          {regions.map(({ code, name, ambulance, police, lines }) => (
            <div key={code} className="rounded-xl bg-sunken p-3">
              <h3 className="mb-2 text-sm font-semibold">{name}</h3>
              <Facts
                items={[
                  ambulance === police ? [ambulance, `${t.ambulance} · ${t.police}`] : [ambulance, t.ambulance],
                  ...(ambulance === police ? [] : [[police, t.police] as [string, string]]),
                  ...lines.map((line): [string, string] => [line.number, line.name]),
                ]}
              />
            </div>
          ))}
          <p className="text-xs text-muted">{t.asOf(as_of)}</p>
        </>
      )}
    </Loaded>
  );
}

export default function ProtocolPage() {
  const t = useProtocol();
  return (
    <PublicPage wide title={useStrings().protocol} description={t.intro}>
      <Notice tone="warning">{t.danger}</Notice>
      {t.sections.map(({ title, text }) => (
        <section key={title}>
          <h2 className="font-semibold">{title}</h2>
          <p className="mt-1 text-sm leading-relaxed">{text}</p>
        </section>
      ))}
      <h2 className="font-semibold">{t.numbers}</h2>
      <Numbers />
      <LinkButton to="/">{t.open}</LinkButton>
    </PublicPage>
  );
}
