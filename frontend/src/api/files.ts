import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Input, type Output, type Path, request } from "./client";

/** Posts a multipart form, such as `{ file }`. */
export async function postForm<P extends Path<"post">>(
  route: P,
  fields: Record<string, string | Blob>,
  address?: { path?: object; query?: object },
): Promise<Output<"post", P>> {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return (await request("post", route, { ...address, body })).data as Output<"post", P>;
}

const blobOf = async (method: "get" | "post", route: string, input?: object) =>
  (await request(method, route, input, "blob")).data as Blob;

/** The bytes that a route answers with, such as audio. */
export function fetchBlob<M extends "get" | "post", P extends Path<M>>(method: M, route: P, input?: Input<M, P>) {
  return blobOf(method, route, input);
}

export async function download<P extends Path<"get">>(route: P, filename: string, input?: Input<"get", P>) {
  const url = URL.createObjectURL(await blobOf("get", route, input));
  Object.assign(document.createElement("a"), { href: url, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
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
