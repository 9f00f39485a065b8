import { UnstyledButton } from "@mantine/core";
import Link from "next/link";
import type { ReactNode } from "react";
import classes from "./common.module.css";

interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** Left out on a narrow screen. */
  wide?: boolean;
}

export function Table<Row>({ rows, keyOf, columns }: { rows: Row[]; keyOf(row: Row): string; columns: Column<Row>[] }) {
  const classOf = ({ wide }: Column<Row>) => (wide ? classes.wide : undefined);
  return (
    <table className={classes.table}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.title} className={classOf(column)}>
              {column.title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)} className={classes.row}>
            {columns.map((column) => (
              <td key={column.title} className={classOf(column)}>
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
