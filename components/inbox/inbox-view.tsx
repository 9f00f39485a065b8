"use client";

import { Button, Group, Title } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { IconChecks, IconInbox, IconSearchOff } from "@tabler/icons-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Page } from "@/server/platform/paging.ts";
import type { InboxRow, InboxTab } from "@/server/requests/lists/inbox.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import { Empty } from "../common/empty.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Pager } from "../common/pager.tsx";
import { Search } from "../common/search.tsx";
import { Count } from "../common/tag.tsx";
import { useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";
import { RequestView } from "../request/request-view.tsx";
import { BulkList } from "./bulk-list.tsx";
import classes from "./inbox.module.css";
import { InboxItem } from "./inbox-item.tsx";

interface InboxProps {
  tab: InboxTab;
  page: Page<InboxRow>;
  counts: Record<InboxTab, number>;
  request: RequestDetail | undefined;
}

export function InboxView({ tab, page: { items, next }, counts, request }: InboxProps) {
  const t = useTranslations();
  const query = useQuery();
  const router = useRouter();

  const loading = useAction();
  const search = query.get("search") ?? "";
  // These rows do not follow live updates, so that what is approved is what was read.
  const [loaded, setLoaded] = useState<InboxRow[]>();
  const approvable = tab === "todo" ? loaded : undefined;

  // The open request is always named in the address. A row that arrives live must never take its place under the pointer.
  const isSideBySide = useMediaQuery("(min-width: 1001px)");
  const first =
    isSideBySide && !query.get("request") && items[0] ? query.href({ request: items[0].request.id }) : undefined;
  useEffect(() => {
    if (first) router.replace(first, { scroll: false });
  }, [first, router]);

  const openNext = (taskId: string) => {
    const index = items.findIndex(({ task }) => task?.id === taskId);
    const following = items[index + 1] ?? items[index - 1];
    // With nothing else to do, the request stays, to show what came of the decision.
    if (tab === "todo" && following) router.replace(query.href({ request: following.request.id }));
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
                  onClick={() => loading.run(() => perform("listApprovable", search), setLoaded)}
                >
                  {t("bulk.begin")}
                </Button>
              )
            )}
          </Group>
          <nav className={classes.tabs} aria-label={t("titles.inbox")}>
            {(["todo", "done", "copied", "mine"] as const).map((each) => (
              <Link
                key={each}
                href={`/inbox?tab=${each}`}
                prefetch={false}
                onClick={() => setLoaded(undefined)}
                className={classes.tab}
                aria-current={each === tab ? "page" : undefined}
              >
                {t(`inbox.${each}`)}
                <Count value={counts[each]} tone={each === "todo" ? "blue" : "grey"} />
              </Link>
            ))}
          </nav>
          {!approvable && <Search key={tab} placeholder={t("inbox.search")} />}
          <FailureNotice failure={loading.failure} />
        </div>
        {approvable ? (
          <BulkList rows={approvable} openId={request?.id} onEnd={() => setLoaded(undefined)} />
        ) : (
          <div className={classes.rows}>
            {items.length ? (
              <ul aria-label={t(`inbox.${tab}`)}>
                {items.map((row) => (
                  <InboxItem
                    key={row.task?.id ?? row.request.id}
                    row={row}
                    href={query.href({ request: row.request.id })}
                    isOpen={row.request.id === request?.id}
                  />
                ))}
              </ul>
            ) : (
              <NoRows tab={tab} isSearch={Boolean(search)} />
            )}
            <Pager next={next} />
          </div>
        )}
      </div>
      <div className={classes.detail}>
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

function NoRows({ tab, isSearch }: { tab: InboxTab; isSearch: boolean }) {
  const t = useTranslations();
  if (isSearch) return <Empty icon={<IconSearchOff />} title={t("common.noMatch")} text={t("common.noMatchText")} />;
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
