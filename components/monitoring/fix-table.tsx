import { ActionIcon, Button, Checkbox, Group, Menu } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useRef, useState } from "react";
import type { Fix } from "@/server/monitoring/interventions.ts";
import { type Column, Table } from "../common/table.tsx";
import { FixDialog } from "./fix-dialog.tsx";
import classes from "./monitoring.module.css";
import { fixes, labelOf, type Target } from "./target.ts";

interface FixTableProps<Row> {
  rows: Row[];
  /** The first gets the checkbox. */
  columns: [Column<Row>, ...Column<Row>[]];
  targetOf(row: Row): Target;
  /** Whether a row's likeliest fix has a button of its own. */
  suggests?: boolean;
  dense?: boolean;
  empty: ReactNode;
}

/** A table whose rows can be fixed, one or several at a time. */
export function FixTable<Row extends { id: string }>(props: FixTableProps<Row>) {
  const { rows, columns, targetOf, suggests, dense, empty } = props;
  const t = useTranslations();
  const [ticked, setTicked] = useState<string[]>([]);
  // Holds the rows as they were when the dialog opened, so a live update cannot swap what is being fixed.
  const [asked, setAsked] = useState<{ fix: Fix; targets: Target[] }>();
  const fixable = rows.filter((row) => Object.keys(targetOf(row).ids).length > 0);
  const selected = fixable.filter(({ id }) => ticked.includes(id)).map(targetOf);

  const [first, ...rest] = columns;
  const withCheckbox = (row: Row) => (
    <div className={classes.lead}>
      <Checkbox
        className={classes.control}
        aria-label={t("fixes.select", { subject: labelOf(targetOf(row)) })}
        disabled={!fixable.includes(row)}
        checked={ticked.includes(row.id) && fixable.includes(row)}
        onChange={({ target }) =>
          setTicked(target.checked ? [...ticked, row.id] : ticked.filter((id) => id !== row.id))
        }
      />
      <div>{first.cell(row)}</div>
    </div>
  );
  const fixColumn = {
    title: t("operations.columns.fix"),
    cell(row: Row) {
      const target = targetOf(row);
      return <RowFixes target={target} suggests={suggests} onFix={(fix) => setAsked({ fix, targets: [target] })} />;
    },
  };
  return (
    <>
      {fixable.length > 0 && (
        <div className={classes.bar} role="toolbar" aria-label={t("fixes.bar")}>
          <Checkbox
            mr="auto"
            aria-label={t("fixes.all")}
            label={selected.length ? t("fixes.selected", { count: selected.length }) : t("fixes.all")}
            checked={selected.length === fixable.length}
            indeterminate={selected.length > 0 && selected.length < fixable.length}
            onChange={({ target }) => setTicked(target.checked ? fixable.map(({ id }) => id) : [])}
          />
          {fixes
            .filter((fix) => selected.some(({ ids }) => ids[fix]))
            .map((fix) => (
              <Button key={fix} size="xs" variant="default" onClick={() => setAsked({ fix, targets: selected })}>
                {t(`fixes.names.${fix}`)}
              </Button>
            ))}
        </div>
      )}
      {rows.length ? (
        <div className={classes.scroller}>
          <Table
            dense={dense}
            rows={rows}
            keyOf={({ id }) => id}
            columns={fixable.length ? [{ ...first, cell: withCheckbox }, ...rest, fixColumn] : columns}
          />
        </div>
      ) : (
        empty
      )}
      {asked && <FixDialog {...asked} onClose={() => setAsked(undefined)} onDone={() => setTicked([])} />}
    </>
  );
}

function RowFixes({ target, suggests, onFix }: { target: Target; suggests?: boolean; onFix(fix: Fix): void }) {
  const t = useTranslations("fixes");
  const menuButton = useRef<HTMLButtonElement>(null);
  const offered = Object.keys(target.ids) as Fix[];
  const likeliest = suggests ? offered[0] : undefined;
  const subject = labelOf(target);
  // A dialog gives the focus back to what opened it, and a menu's item is gone by then.
  const fromMenu = (fix: Fix) => {
    menuButton.current?.focus();
    onFix(fix);
  };
  return (
    <Group gap={6} wrap="nowrap" className={classes.control} w="max-content">
      {likeliest && (
        <Button
          size="xs"
          variant="default"
          visibleFrom="sm"
          aria-label={t("one", { action: t(`names.${likeliest}`), subject })}
          onClick={() => onFix(likeliest)}
        >
          {t(`names.${likeliest}`)}
        </Button>
      )}
      {offered.length > 0 && (
        <Menu position="bottom-end" shadow="md">
          <Menu.Target>
            <ActionIcon ref={menuButton} variant="default" size={30} aria-label={t("more", { subject })}>
              <IconDots size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown miw={160}>
            {offered.map((fix) => (
              <Menu.Item key={fix} c={fix === "cancel" ? "var(--red)" : undefined} onClick={() => fromMenu(fix)}>
                {t(`names.${fix}`)}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </Group>
  );
}
