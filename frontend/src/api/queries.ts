import {
  keepPreviousData,
  QueryClient,
  type UseQueryOptions,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useMemo } from "react";
import { toast } from "@/ui/toast";
import { type Input, type Output, type Path, request } from "./client";
import { ApiError } from "./transport";

const PAGE_SIZE = 50;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 10_000,
      // Looking at the tab must not wake a sleeping database.
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.code === "unreachable",
    },
    // Offline, an action fails where the person can see it instead of waiting in silence.
    mutations: { networkMode: "always" },
  },
});

/** Refetches every query whose route starts with one of the prefixes. */
export const refresh = (...prefixes: string[]) =>
  queryClient.invalidateQueries({
    predicate: ({ queryKey }) => prefixes.some((prefix) => String(queryKey[0]).startsWith(prefix)),
  });

export function useGet<P extends Path<"get">>(
  route: P,
  input?: Input<"get", P>,
  options?: Omit<UseQueryOptions<Output<"get", P>>, "queryKey" | "queryFn">,
) {
  return useQuery({
    queryKey: [route, input],
    queryFn: async ({ signal }) =>
      (await request("get", route, { ...(input as object), signal })).data as Output<"get", P>,
    ...options,
  });
}

type ItemOf<P> = Output<"get", P> extends { items: (infer Item)[] } ? Item : never;

export interface Paged<Item> {
  items: Item[];
  isPending: boolean;
  error: Error | null;
  hasMore: boolean;
  isLoadingMore: boolean;
  loadMore: () => void;
  refetch: () => void;
}

/** An `{items, next}` list, read a page at a time. While a new filter loads, the old rows stay unless `keepRows` is off. */
export function usePaged<P extends Path<"get">>(
  route: P,
  input?: Input<"get", P>,
  { keepRows = true, ...options }: { enabled?: boolean; refetchInterval?: number | false; keepRows?: boolean } = {},
): Paged<ItemOf<P>> {
  // Without its route's type, which is too wide for the compiler to take apart.
  const given = input as unknown as { query?: object } | undefined;
  const list = useInfiniteQuery({
    queryKey: [route as string, given, "paged"],
    queryFn: async ({ pageParam: cursor, signal }) => {
      const query = { limit: PAGE_SIZE, ...given?.query, cursor };
      const { data } = await request("get", route, { ...given, query, signal });
      return data as { items: unknown[]; next?: string | null };
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    placeholderData: keepRows ? keepPreviousData : undefined,
    ...options,
  });
  const items = useMemo(() => list.data?.pages.flatMap((page) => page.items) ?? [], [list.data]);
  return {
    items: items as never[],
    isPending: list.isPending,
    error: list.error,
    hasMore: list.hasNextPage,
    isLoadingMore: list.isFetchingNextPage,
    loadMore: () => list.hasNextPage && list.fetchNextPage({ cancelRefetch: false }),
    refetch: list.refetch,
  };
}

interface ActionOptions<Result> {
  /** Route prefixes whose queries the action makes stale. */
  refresh?: string[];
  /** A toast for when it worked. A failure always gets one. */
  success?: string;
  onSuccess?: (result: Result) => void;
}

/** A change started by a button or a switch: call `.mutate(argument)`, and read `.isPending`. */
export function useAction<Result, Argument = void>(
  run: (argument: Argument) => Promise<Result>,
  options: ActionOptions<Result> = {},
) {
  return useMutation({
    mutationFn: run,
    onSuccess: (result) => {
      if (options.success) toast(options.success);
      options.onSuccess?.(result);
    },
    onError: (error) => toast.error(error),
    onSettled: () => refresh(...(options.refresh ?? [])),
  });
}
