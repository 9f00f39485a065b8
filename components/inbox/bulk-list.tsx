import { Button, Checkbox } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { InboxRow } from "@/server/requests/lists/inbox.ts";
import { useQuery } from "../common/use-query.ts";
import { BulkDialog } from "./bulk-dialog.tsx";
import classes from "./inbox.module.css";
import { InboxItem } from "./inbox-item.tsx";

export function BulkList({ rows, openId, onEnd }: { rows: InboxRow[]; openId?: string; onEnd(): void }) {
  const t = useTranslations("bulk");
  const query = useQuery();
  const [chosen, choose] = useState<InboxRow[]>([]);
  const [isConfirming, setConfirming] = useState(false);
  const hasAll = rows.length > 0 && chosen.length === rows.length;
  const toggle = (row: InboxRow) => choose(rows.filter((each) => chosen.includes(each) !== (each === row)));
  return (
    <>
      <div className={classes.rows}>
        <ul aria-label={t("begin")}>
          {rows.map((row) => (
            <InboxItem
              key={row.task?.id}
              row={row}
              href={query.href({ request: row.request.id })}
              isOpen={row.request.id === openId}
              checkbox={
                <Checkbox
                  size="md"
                  aria-label={t("select", { title: row.request.title, number: row.request.number })}
                  checked={chosen.includes(row)}
                  onChange={() => toggle(row)}
                />
              }
            />
          ))}
        </ul>
      </div>
      <div className={classes.bulkBar}>
        <Checkbox
          size="md"
          label={t("all", { count: rows.length })}
          styles={{ label: { fontSize: "0.875rem" } }}
          checked={hasAll}
          indeterminate={chosen.length > 0 && !hasAll}
          onChange={() => choose(hasAll ? [] : rows)}
        />
        <Button disabled={!chosen.length} onClick={() => setConfirming(true)}>
          {t("approve", { count: chosen.length })}
        </Button>
      </div>
      {isConfirming && <BulkDialog rows={chosen} onClose={() => setConfirming(false)} onEnd={onEnd} />}
    </>
  );
}
