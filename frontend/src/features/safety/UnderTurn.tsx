import { Phone } from "lucide-react";
import { Link } from "react-router";
import { type Schema, useGet, useMe } from "@/api";
import type { SlotProps } from "@/app/feature";
import { Inline, LinkButton } from "@/ui";
import { useStrings } from "./strings";

type Category = Schema<"ReferralCount">["category"];

function CallButtons({ category }: { category: Category }) {
  const t = useStrings();
  const code = useMe().region.replace("UK", "GB");
  const region = useGet("/safety/lines").data?.regions.find((each) => each.code === code);
  if (!region) return null;
  const { ambulance, police, lines } = region;
  const numbers = { self_harm: [lines[0]?.number, ambulance], medical: [ambulance], abuse: [police], scam: [] };
  return numbers[category].map(
    (number) =>
      number && (
        <LinkButton key={number} to={`tel:${number.replaceAll(" ", "")}`} variant="primary" icon={Phone}>
          {t.call(number)}
        </LinkButton>
      ),
  );
}

export default function UnderTurn({ message }: SlotProps["underTurn"]) {
  const t = useStrings();
  const { crisis, withdrawn } = (message?.meta.safety ?? {}) as { crisis?: Category; withdrawn?: string };
  return (
    <Inline className="text-xs text-muted">
      {crisis && <CallButtons category={crisis} />}
      {withdrawn && t.withdrawn}
      <Link to="/safety" className="underline hover:text-ink">
        {t.protocol}
      </Link>
    </Inline>
  );
}
