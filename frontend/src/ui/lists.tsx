import clsx from "clsx";
import { Fragment, type ReactNode, useState } from "react";
import type { Paged } from "@/api/queries";
import { useCommon } from "@/lib/common";
import { Button } from "./Button";
import { Empty, type EmptyProps, ErrorState, Loading } from "./feedback";
import { List } from "./layout";

interface PagedProps<Item> {
  list: Paged<Item>;
  /** With `false`, an empty list takes no room. */
  empty?: EmptyProps | false;
}

const keyOf = (item: unknown, index: number) => String((item as { id?: unknown }).id ?? index);

function ShowMore(props: { busy?: boolean; onClick: () => void }) {
  return (
    <Button variant="ghost" className="self-center" {...props}>
      {useCommon().loadMore}
    </Button>
  );
}

/** Draws a long list that is already here `step` items at a time. */
export function Gradually<Item>(props: { items: Item[]; step: number; children: (items: Item[]) => ReactNode }) {
  const { items, step, children } = props;
  const [shown, setShown] = useState(step);
  return (
    <>
      {children(items.slice(0, shown))}
      {items.length > shown && <ShowMore onClick={() => setShown(shown + step)} />}
    </>
  );
}

/** The loading, error and empty states of a `usePaged` list and its "Show more", around any layout of its items. */
export function PagedView<Item>({
  list,
  empty,
  children,
}: PagedProps<Item> & { children: (items: Item[]) => ReactNode }) {
  if (empty === false && list.items.length === 0 && !list.error) return null;
  if (list.isPending) return <Loading />;
  return (
    <div className="flex min-w-0 flex-col gap-3">
      {list.items.length > 0 ? children(list.items) : !list.error && <Empty {...empty} />}
      {list.error && <ErrorState error={list.error} onRetry={list.refetch} />}
      {list.hasMore && <ShowMore busy={list.isLoadingMore} onClick={list.loadMore} />}
    </div>
  );
}

/** `children` makes a `Row` of each item. */
export function PagedList<Item>({ children, ...view }: PagedProps<Item> & { children: (item: Item) => ReactNode }) {
  return (
    <PagedView {...view}>
      {(items) => (
        <List>
          {items.map((item, index) => (
            <Fragment key={keyOf(item, index)}>{children(item)}</Fragment>
          ))}
        </List>
      )}
    </PagedView>
  );
}

export interface Column<Item> {
  header: string;
  cell: (item: Item) => ReactNode;
  align?: "end";
  /** Left out on a phone. */
  secondary?: boolean;
}

const cellClass = ({ align, secondary }: Column<never>) =>
  clsx(
    "px-3 py-2.5 sm:px-4",
    align ? "text-end whitespace-nowrap tabular-nums" : "text-start",
    secondary && "max-sm:hidden",
  );

export function Table<Item>({ items, columns }: { items: readonly Item[]; columns: Column<Item>[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a table that scrolls must be reachable by keyboard
    <div tabIndex={0} className="relative overflow-x-auto rounded-2xl border bg-surface">
      <table className="w-full text-sm">
        <thead>
          <tr className="border-b text-xs whitespace-nowrap text-muted">
            {columns.map((column) => (
              <th key={column.header} scope="col" className={clsx(cellClass(column), "font-medium")}>
                {column.header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {items.map((item, index) => (
            <tr key={keyOf(item, index)}>
              {columns.map((column) => (
                <td key={column.header} className={cellClass(column)}>
                  {column.cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function PagedTable<Item>({ columns, ...view }: PagedProps<Item> & { columns: Column<Item>[] }) {
  return <PagedView {...view}>{(items) => <Table items={items} columns={columns} />}</PagedView>;
}
