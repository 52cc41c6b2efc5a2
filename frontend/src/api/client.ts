import createClient from "openapi-fetch";
import type { components, paths } from "./schema";
import { API_ROOT, authorizedFetch } from "./transport";

/** A model of the API by name, as in `Schema<"Session">`. */
export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

type Routes = { [P in keyof paths as P extends `${typeof API_ROOT}${infer Rest}` ? Rest : P]: paths[P] };
type Method = "get" | "post" | "put" | "patch" | "delete";
type Operation<M extends Method, P> = P extends keyof Routes ? Routes[P][M] : never;
type Json<T> = T extends { content: { "application/json": infer Value } } ? Value : undefined;
type BodyOf<O> = O extends { requestBody: infer B }
  ? { body: Json<B> }
  : { body?: O extends { requestBody?: infer B } ? Json<B> : never };

export type Path<M extends Method> = { [P in keyof Routes]: Routes[P][M] extends object ? P : never }[keyof Routes];

export type Input<M extends Method, P> =
  Operation<M, P> extends { parameters: infer Parameters }
    ? Omit<Parameters, "header" | "cookie"> & BodyOf<Operation<M, P>> & { signal?: AbortSignal }
    : never;

export type Output<M extends Method, P> =
  Operation<M, P> extends { responses: infer R } ? Json<R[keyof R & (200 | 201 | 202 | 204)]> : never;

/** The input may be left out only when nothing in it is required. */
type Arguments<M extends Method, P> = object extends Input<M, P> ? [input?: Input<M, P>] : [input: Input<M, P>];

interface LooseInput {
  path?: object;
  query?: object;
  body?: unknown;
  signal?: AbortSignal;
}

const client = createClient({ baseUrl: `${location.origin}${API_ROOT}`, fetch: authorizedFetch });

/** The untyped call beneath `api`, the query hooks and the file helpers. */
export async function request(method: Method, route: string, input: object = {}, parseAs = "json") {
  const { path, query, ...rest } = input as LooseInput;
  const send = client.request as (...args: unknown[]) => Promise<{ data: unknown; response: Response }>;
  return send(method, route, { params: { path, query }, parseAs, ...rest });
}

function verb<M extends Method>(method: M) {
  return async <P extends Path<M>>(route: P, ...[input]: Arguments<M, P>) =>
    (await request(method, route, input)).data as Output<M, P>;
}

/** `api.post("/sessions", { body })` gives the answer's data, or throws an `ApiError`. */
export const api = {
  get: verb("get"),
  post: verb("post"),
  put: verb("put"),
  patch: verb("patch"),
  delete: verb("delete"),
};
