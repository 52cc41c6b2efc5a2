import clsx from "clsx";
import { Languages } from "lucide-react";
import type { ReactNode } from "react";
import { useCommon, useLanguage, usePreferences } from "@/lib";
import { Button, Card, Rong } from "@/ui";

interface Props {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** The frame of a page that is seen without signing in. */
export function PublicPage({ title, description, wide, children }: Props) {
  const common = useCommon();
  const other = useLanguage() === "zh" ? "en" : "zh";
  return (
    <main className="flex min-h-dvh flex-col items-center bg-radial-[at_50%_0%] from-accent-soft to-canvas to-60% p-4">
      <title>{`${title} · ${common.appName}`}</title>
      <Button
        variant="ghost"
        icon={Languages}
        lang={other}
        className="self-end"
        onClick={() => usePreferences.setState({ language: other })}
      >
        {other === "zh" ? "中文" : "English"}
      </Button>
      <div className={clsx("my-auto flex w-full flex-col gap-6 pb-14", wide ? "max-w-xl" : "max-w-sm")}>
        <div className="flex flex-col items-center gap-2 text-center">
          <Rong expression="happy" className="mb-2 size-24 shadow-soft" />
          <h1 className="font-display text-3xl font-semibold">{title}</h1>
          {description && <p className="text-muted">{description}</p>}
        </div>
        <Card>{children}</Card>
      </div>
    </main>
  );
}
