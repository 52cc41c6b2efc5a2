import { type ReactNode, useState } from "react";
import { deferred } from "./deferred";

const DialogBody = deferred(async () => ({ default: (await import("./layers")).DialogBody }));

export interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

export interface DialogManner {
  keepOnOutsideClick?: boolean;
  /** Stands at the side of the screen, with no frame or heading of its own. */
  drawer?: boolean;
}

/** Open for as long as it is rendered: `{editing && <Dialog onClose={…}>}`. A sheet on a phone. */
export function Dialog(props: DialogProps & DialogManner) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return <DialogBody {...props} opener={opener} />;
}
