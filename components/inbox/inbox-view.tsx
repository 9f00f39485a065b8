"use client";

import { Button, Group, Title } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Page } from "@/server/platform/paging.ts";
import type { Elsewhere, InboxFilters, InboxRow, InboxTab } from "@/server/requests/lists/inbox.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Count } from "../common/tag.tsx";
import { useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";
import { RequestView } from "../request/request-view.tsx";
import { BulkList } from "./bulk-list.tsx";
import { Finder } from "./finder.tsx";
import classes from "./inbox.module.css";
import { InboxRows } from "./inbox-rows.tsx";
import { useFollowingFocus } from "./use-following-focus.ts";

interface InboxProps {
  tab: InboxTab;
  page: Page<InboxRow> & { elsewhere: Elsewhere[] };
  filters: InboxFilters;
  toDo: number;
  request: RequestDetail | undefined;
}

export function InboxView({ tab, page, filters, toDo, request }: InboxProps) {
  const { items, next, elsewhere } = page;
  const t = useTranslations();
  const query = useQuery();
  const router = useRouter();

  const loading = useAction();
  // These rows do not follow live updates, so that what is approved is what was read.
  const [loaded, setLoaded] = useState<InboxRow[]>();
  const approvable = tab === "todo" ? loaded : undefined;

  // The open request is always named in the address. A row that arrives live must never take its place under the pointer.
  const isSideBySide = useMediaQuery("(min-width: 62.5625rem)");
  const [top] = [...items, ...elsewhere.flatMap((found) => found.items)];
  const first = isSideBySide && !query.get("request") && top ? query.href({ request: top.request.id }) : undefined;
  useEffect(() => {
    if (first) router.replace(first, { scroll: false });
  }, [first, router]);

  const { pane, follow } = useFollowingFocus(request?.id);
  const openNext = (taskId: string) => {
    const index = items.findIndex(({ task }) => task?.id === taskId);
    const following = items[index + 1] ?? items[index - 1];
    // With nothing else to do, the request stays, to show what came of the decision.
    if (tab !== "todo" || !following) return;
    router.replace(query.href({ request: following.request.id }));
    follow(following.request.id);
  };

  /** During a search each tab tells how many it has found. */
  const countOf = (each: InboxTab) => {
    if (!filters.search) return each === "todo" && <Count value={toDo} tone="blue" />;
    const own = { count: items.length, hasMore: Boolean(next || query.get("after")) };
    const { count, hasMore } = elsewhere.find((found) => found.tab === each) ?? own;
    return count > 0 && <span className={classes.hits}>{hasMore ? `${count}+` : count}</span>;
  };

  return (
    <div className={classes.inbox} data-reading={request ? "" : undefined}>
      <div className={classes.list}>
        <div className={classes.head}>
          <Group justify="space-between" h={26}>
            <Title order={1} fz={17}>
              {t("titles.inbox")}
            </Title>
            {approvable ? (
              <Button size="compact-sm" variant="subtle" onClick={() => setLoaded(undefined)}>
                {t("common.cancel")}
              </Button>
            ) : (
              tab === "todo" &&
              items.filter(({ task }) => task?.isApproval).length > 1 && (
                <Button
                  size="compact-sm"
                  variant="subtle"
                  loading={loading.isBusy}
                  onClick={() => loading.run(() => perform("listApprovable", filters), setLoaded)}
                >
                  {t("bulk.begin")}
                </Button>
              )
            )}
          </Group>
          {!approvable && <Finder filters={filters} />}
          <nav className={classes.tabs} aria-label={t("titles.inbox")}>
            {(["todo", "done", "copied", "mine"] as const).map((each) => (
              <Link
                key={each}
                href={query.href({ tab: each, after: null, request: null })}
                prefetch={false}
                onClick={() => setLoaded(undefined)}
                className={classes.tab}
                aria-current={each === tab ? "page" : undefined}
              >
                {t(`inbox.${each}`)}
                {countOf(each)}
              </Link>
            ))}
          </nav>
          <FailureNotice failure={loading.failure} />
        </div>
        {approvable ? (
          <BulkList rows={approvable} openId={request?.id} onEnd={() => setLoaded(undefined)} />
        ) : (
          <InboxRows tab={tab} page={page} filters={filters} openId={request?.id} onEnter={follow} />
        )}
      </div>
      <div ref={pane} className={classes.detail}>
        {request && (
          <RequestView
            key={request.id}
            request={request}
            backHref={query.href({ request: null })}
            onDecided={openNext}
          />
        )}
      </div>
    </div>
  );
}
