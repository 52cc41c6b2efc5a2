import { useQuery } from "@tanstack/react-query";
import type { ComponentType, ReactNode } from "react";

let made = 0;

/**
 * A component that is downloaded when it is first drawn, with `Waiting` in its place until then.
 * React's own `lazy` would hold each one back for up to 300 ms after it had arrived.
 */
export function deferred<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Waiting: (props: Props) => ReactNode = () => null,
): ComponentType<Props> {
  const forEver = Number.POSITIVE_INFINITY;
  const download = {
    queryKey: ["component", made++],
    queryFn: load,
    staleTime: forEver,
    gcTime: forEver,
    structuralSharing: false,
  };
  return function Deferred(props: Props) {
    // Offline too, since the service worker may have the file.
    const Loaded = useQuery({ ...download, networkMode: "always", throwOnError: true }).data?.default;
    return Loaded ? <Loaded {...props} /> : <Waiting {...props} />;
  };
}
