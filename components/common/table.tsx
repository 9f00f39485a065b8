import { UnstyledButton } from "@mantine/core";
import Link from "next/link";
import type { ReactNode } from "react";
import classes from "./common.module.css";

export interface Column<Row> {
  /** Needed where two titles may be alike. */
  key?: string;
  title: string;
  /** Shown in place of the title, such as a button that sorts. */
  header?: ReactNode;
  sorted?: "ascending" | "descending";
  cell(row: Row): ReactNode;
  /** Left out on a narrow screen. */
  wide?: boolean;
  isNumber?: boolean;
}

interface TableProps<Row> {
  rows: Row[];
  keyOf(row: Row): string;
  columns: Column<Row>[];
  /** For many columns: they have less padding. */
  dense?: boolean;
}

export function Table<Row>({ rows, keyOf, columns, dense }: TableProps<Row>) {
  const propsOf = ({ wide, isNumber }: Column<Row>) => ({
    className: wide ? classes.wide : undefined,
    "data-number": isNumber || undefined,
  });
  return (
    <table className={classes.table} data-dense={dense}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.key ?? column.title} {...propsOf(column)} aria-sort={column.sorted}>
              {column.header ?? column.title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)} className={classes.row}>
            {columns.map((column) => (
              <td key={column.key ?? column.title} {...propsOf(column)}>
                {column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function RowLink({ href, children }: { href: string; children: ReactNode }) {
  return (
    <Link href={href} prefetch={false} className={classes.rowLink}>
      {children}
    </Link>
  );
}

export function RowButton({ onClick, children }: { onClick(): void; children: ReactNode }) {
  return (
    <UnstyledButton onClick={onClick} className={classes.rowLink}>
      {children}
    </UnstyledButton>
  );
}
