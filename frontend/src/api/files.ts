import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Input, type Output, type Path, request } from "./client";

type Address<P> = Omit<Input<"post", P>, "body">;

/** Posts a file as the multipart field `file`, with any further form `fields`. */
export async function upload<P extends Path<"post">>(
  route: P,
  file: Blob,
  input?: Address<P> & { fields?: Record<string, string> },
): Promise<Output<"post", P>> {
  const { fields, ...address } = input ?? {};
  const body = new FormData();
  body.set("file", file);
  for (const [name, value] of Object.entries(fields ?? {})) body.set(name, value);
  return (await request("post", route, { ...address, body })).data as Output<"post", P>;
}

const blobOf = async (method: "get" | "post", route: string, input?: object) =>
  (await request(method, route, input, "blob")).data as Blob;

/** The bytes that a route answers with, such as audio. */
export function fetchBlob<M extends "get" | "post", P extends Path<M>>(method: M, route: P, input?: Input<M, P>) {
  return blobOf(method, route, input);
}

export function saveFile(content: Blob, filename: string): void {
  const url = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href: url, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export async function download<P extends Path<"get">>(route: P, filename: string, input?: Input<"get", P>) {
  saveFile(await blobOf("get", route, input), filename);
}

/** An address for `<img>` or `<audio>`, which cannot send the bearer token themselves. */
export function useBlobUrl<P extends Path<"get">>(route: P, input?: Input<"get", P>, enabled = true) {
  const { data } = useQuery({
    queryKey: [`blob:${route}`, input],
    queryFn: () => blobOf("get", route, input),
    staleTime: Number.POSITIVE_INFINITY,
    enabled,
  });
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const address = data && URL.createObjectURL(data);
    setUrl(address);
    return () => URL.revokeObjectURL(address ?? "");
  }, [data]);
  return url;
}
