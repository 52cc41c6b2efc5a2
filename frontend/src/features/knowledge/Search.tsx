import { Search as SearchIcon } from "lucide-react";
import { useState } from "react";
import { usePaged } from "@/api";
import { useDebounced } from "@/lib";
import { Badge, Empty, PagedList, Row, SearchField } from "@/ui";
import { useStrings } from "./strings";

export function Search() {
  const t = useStrings();
  const [text, setText] = useState("");
  const q = useDebounced(text.trim(), 400);
  const passages = usePaged("/knowledge/search", { query: { q, limit: 8 } }, { enabled: !!q });
  return (
    <>
      <SearchField label={t.ask} value={text} onChange={setText} />
      {q ? (
        <PagedList list={passages} empty={{ icon: SearchIcon, title: t.nothingFound }}>
          {({ document, page, heading, text, relevant }) => (
            <Row
              title={[document, page && t.page(page)].filter(Boolean).join(" · ")}
              badges={relevant && <Badge tone="success">{t.used}</Badge>}
              description={heading}
            >
              <p className="text-sm whitespace-pre-line">{text}</p>
            </Row>
          )}
        </PagedList>
      ) : (
        <Empty icon={SearchIcon} title={t.askHint} />
      )}
    </>
  );
}
