import { Brain, CircleX } from "lucide-react";
import { type Schema, usePaged } from "@/api";
import { Badge, Dialog, IconButton, Inline, List, PagedView, Time } from "@/ui";
import { markWrong } from "./actions";
import { Sources } from "./FactDetails";
import { Recollection } from "./Recollections";
import { useStrings } from "./strings";

function Used({ item }: { item: Schema<"MemoryUsed"> }) {
  const t = useStrings();

  return (
    <Recollection
      item={item}
      actions={
        item.status === "active" && (
          <IconButton size="sm" icon={CircleX} label={t.markWrong} onClick={() => markWrong(item)} />
        )
      }
      description={
        <Inline>
          {item.status && item.status !== "active" && <Badge tone="warning">{t.statuses[item.status]}</Badge>}
          <Time at={item.at} as="date" />
        </Inline>
      }
    >
      <Sources sources={item.sources?.slice(0, 2) ?? []} />
    </Recollection>
  );
}

export default function WhyDialog({ messageId, ...dialog }: { messageId: string; title: string; onClose: () => void }) {
  const t = useStrings();
  const used = usePaged("/memory/used/{message_id}", { path: { message_id: messageId } });
  return (
    <Dialog wide description={t.whyHint} {...dialog}>
      <PagedView list={used} empty={{ icon: Brain, title: t.nothingUsed }}>
        {(items) =>
          Object.entries(t.used).map(([use, heading]) => {
            const own = items.filter((item) => item.use === use);
            return (
              own.length > 0 && (
                <section key={use} className="flex flex-col gap-2">
                  <h3 className="font-medium text-sm">{heading}</h3>
                  <List>
                    {own.map((item) => (
                      <Used key={item.id} item={item} />
                    ))}
                  </List>
                </section>
              )
            );
          })
        }
      </PagedView>
    </Dialog>
  );
}
