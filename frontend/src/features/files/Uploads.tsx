import { useRef, useState } from "react";
import { perform } from "@/api";
import { List, Progress, Row } from "@/ui";
import type { OnProgress } from "./send";

interface Upload {
  key: number;
  name: string;
  share?: number;
}

/** Sends files one after another. `progress` is the list of those still on their way. */
export function useUploads(send: (file: File, onProgress: OnProgress) => Promise<unknown>, stale: string) {
  const [uploads, setUploads] = useState<Upload[]>([]);
  const queue = useRef({ last: Promise.resolve(), count: 0 });

  const add = (file: File) => {
    const key = queue.current.count++;
    const onProgress = (share: number) =>
      setUploads((all) => all.map((upload) => (upload.key === key ? { ...upload, share } : upload)));
    setUploads((all) => [...all, { key, name: file.name }]);
    queue.current.last = queue.current.last.then(async () => {
      await perform(() => send(file, onProgress), { refresh: [stale] });
      setUploads((all) => all.filter((upload) => upload.key !== key));
    });
  };

  const progress = uploads.length > 0 && (
    <List>
      {uploads.map(({ key, name, share }) => (
        <Row key={key} title={name}>
          <Progress label={name} value={share} />
        </Row>
      ))}
    </List>
  );
  return { add, progress };
}
