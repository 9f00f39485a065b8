import { Anchor, Button } from "@mantine/core";
import { IconChecks, IconInbox, IconSearchOff } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { Page } from "@/server/platform/paging.ts";
import type { Elsewhere, InboxFilters, InboxRow, InboxTab } from "@/server/requests/lists/inbox.ts";
import { Empty } from "../common/empty.tsx";
import { Pager } from "../common/pager.tsx";
import { useQuery } from "../common/use-query.ts";
import { countSet } from "./finder.tsx";
import classes from "./inbox.module.css";
import { InboxItem } from "./inbox-item.tsx";

interface RowsProps {
  tab: InboxTab;
  page: Page<InboxRow> & { elsewhere: Elsewhere[] };
  filters: InboxFilters;
  openId?: string;
  onEnter(requestId: string): void;
}

/** The open tab's rows. Under them, what a search has found in each of the others. */
export function InboxRows({ tab, page: { items, next, elsewhere }, filters, openId, onEnter }: RowsProps) {
  const t = useTranslations("inbox");
  const query = useQuery();
  const others = elsewhere.filter(({ count }) => count > 0);
  const list = (name: InboxTab, rows: InboxRow[]) => (
    <ul aria-label={t(name)}>
      {rows.map((row) => (
        <InboxItem
          key={row.task?.id ?? row.request.id}
          row={row}
          href={query.href({ request: row.request.id })}
          isOpen={row.request.id === openId}
          onEnter={() => onEnter(row.request.id)}
        />
      ))}
    </ul>
  );
  const isEmpty = !items.length && !others.length;
  return (
    <div className={classes.rows}>
      {isEmpty && <NoRows tab={tab} filters={filters} />}
      {filters.search && !isEmpty && (
        <h2 className={classes.found}>{t(items.length ? "foundIn" : "noneIn", { tab: t(tab) })}</h2>
      )}
      {items.length > 0 && list(tab, items)}
      <Pager next={next} />
      {others.map((found) => (
        <div key={found.tab}>
          <h2 className={classes.found}>{t("foundIn", { tab: t(found.tab) })}</h2>
          {list(found.tab, found.items)}
          {found.count > found.items.length && (
            <Anchor
              component={Link}
              href={query.href({ tab: found.tab, after: null, request: null })}
              prefetch={false}
              display="block"
              fz={13}
              px={16}
              pb={12}
            >
              {t("showAllIn", { tab: t(found.tab) })}
            </Anchor>
          )}
        </div>
      ))}
    </div>
  );
}

function NoRows({ tab, filters }: Pick<RowsProps, "tab" | "filters">) {
  const t = useTranslations();
  if (filters.search)
    return <Empty icon={<IconSearchOff />} title={t("inbox.noMatch")} text={t("inbox.noMatchText")} />;
  if (countSet(filters))
    return <Empty icon={<IconSearchOff />} title={t("inbox.filters.none", { tab: t(`inbox.${tab}`) })} />;
  return (
    <Empty
      icon={tab === "todo" ? <IconChecks /> : <IconInbox />}
      title={t(`inbox.empty.${tab}`)}
      text={t(`inbox.empty.${tab}Text`)}
    >
      {tab === "mine" && (
        <Button component={Link} href="/new" variant="default">
          {t("titles.new")}
        </Button>
      )}
    </Empty>
  );
}
