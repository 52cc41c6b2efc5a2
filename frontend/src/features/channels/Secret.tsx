import { CopyButton } from "@/ui";

export function Secret({ text }: { text: string }) {
  return (
    <div className="flex items-center gap-2 rounded-xl bg-sunken py-1 pr-1 pl-3">
      <code className="min-w-0 flex-1 truncate text-sm">{text}</code>
      <CopyButton text={text} />
    </div>
  );
}
