import clsx from "clsx";
import { Check, Copy } from "lucide-react";
import { memo, useState } from "react";
import { useCommon } from "@/lib/common";
import { useFormat } from "@/lib/format";
import { Boundary } from "./Boundary";
import { IconButton } from "./Button";
import { deferred } from "./deferred";
import { toast } from "./toast";

const MarkdownBody = deferred(
  () => import("./MarkdownBody"),
  ({ text }) => <p>{text}</p>,
);

// Most chat is plain sentences, which need neither the parser's download nor its time.
const MARKUP = /[*_`#>|~[\\]|:\/\/|www\.|^\s*([-+]|\d+[.)])\s/m;

/** Markdown with no raw HTML, only safe links, and no picture loaded until it is asked for. */
export const Markdown = memo(function Markdown({ children }: { children: string }) {
  const plain = <p>{children}</p>;
  return (
    <div className="prose min-w-0">
      {MARKUP.test(children) ? (
        // Text that the parser cannot take, or a parser that did not download, must not cost the whole conversation.
        <Boundary failed={() => plain}>
          <MarkdownBody text={children} />
        </Boundary>
      ) : (
        plain
      )}
    </div>
  );
});

export function CopyButton({ text }: { text: string }) {
  const common = useCommon();
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <IconButton
      size="sm"
      icon={copied ? Check : Copy}
      label={copied ? common.copied : common.copy}
      onClick={() => copy().catch(() => toast.error(common.noClipboard))}
    />
  );
}

/** Code, an address or a secret, shown exactly and with a button that copies it. */
export function CodeBlock({ children, oneLine }: { children: string; oneLine?: boolean }) {
  return (
    <div className="flex min-w-0 items-start rounded-xl border bg-sunken p-1">
      <pre
        className={clsx(
          "min-w-0 grow px-2.5 py-1.5 text-[0.8125rem]",
          oneLine ? "truncate" : "max-h-96 overflow-auto whitespace-pre-wrap wrap-anywhere",
        )}
      >
        <code>{children}</code>
      </pre>
      <CopyButton text={children} />
    </div>
  );
}

/** A secret that has just been made, or a command that holds it. */
export function ShownOnce({ hint, children }: { hint?: string; children: string }) {
  const common = useCommon();
  return (
    <>
      <p className="text-sm">{hint ?? common.shownOnce}</p>
      <CodeBlock>{children}</CodeBlock>
    </>
  );
}

/** A moment in the person's zone, with the full date as its tooltip. */
export function Time({ at, as = "relative" }: { at: string; as?: "relative" | "date" | "time" | "dateTime" }) {
  const format = useFormat();
  return (
    <time dateTime={at} title={format.dateTime(at)} className="whitespace-nowrap">
      {format[as](at)}
    </time>
  );
}
