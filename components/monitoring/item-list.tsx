"use client";

import { Group, Text } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { IconCircleCheck } from "@tabler/icons-react";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import type { Item } from "@/server/monitoring/items.ts";
import type { View } from "@/server/monitoring/sources.ts";
import type { Page } from "@/server/platform/paging.ts";
import { Empty } from "../common/empty.tsx";
import { ErrorText } from "../common/error-text.tsx";
import { Card } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { useNameOf } from "../common/person.tsx";
import { StateTag, Tag, type Tone } from "../common/tag.tsx";
import { Age, Time } from "../common/time.tsx";
import { useQuery } from "../common/use-query.ts";
import { FixTable } from "./fix-table.tsx";
import classes from "./monitoring.module.css";
import { RequestTitle } from "./request-title.tsx";
import { requestFixes, subjectOf, type Target } from "./target.ts";

const isDelivery = ({ kind }: Item) => kind === "mail" || kind === "webhook" || kind === "fan-out";

/** It was returned to someone who has left. */
const isAbandoned = ({ kind, isMovable }: Item) => kind === "needs-owner" && !isMovable;

function fixesOf(item: Item): Target["ids"] {
  const { id, kind, state, request, isMovable, isManaged } = item;
  if (!isManaged) return {};
  if (isDelivery(item)) return { retry: id };
  const ofRequest = request ? requestFixes(request) : {};
  if (state === "failed") return { retry: id, ...ofRequest };
  if (request?.isRecused) return {};
  // Only its requester could resubmit it, so no change to it gets it moving.
  if (isAbandoned(item)) return { cancel: request?.id };
  if (kind === "stranded") return { cancel: request?.id, ...ofRequest };
  return isMovable && !request?.suspended ? { reassign: id, ...ofRequest } : ofRequest;
}

export function ItemList({ view, page }: { view: View; page: Page<Item> }) {
  const t = useTranslations();
  const query = useQuery();
  const nameOf = useNameOf();
  const router = useRouter();
  // An attempt at a delivery changes no request, so live updates do not tell of it.
  const isRetrying = page.items.some(({ failing }) => failing);
  useInterval(() => isRetrying && !document.hidden && router.refresh(), 5000, { autoInvoke: true });
  const nameFor = ({ request, process, kind, failing, detail }: Item) =>
    request ? subjectOf(request) : (process ?? ((failing && detail) || t(`operations.kinds.${kind}`)));
  const targetOf = (item: Item): Target => ({
    subject: nameFor(item),
    part: [item.step, item.holder && nameOf(item.holder)].filter(Boolean).join(" · "),
    tenant: item.tenant,
    isDelivery: isDelivery(item),
    ids: fixesOf(item),
  });
  const subject = (item: Item) => (
    <>
      {item.request ? <RequestTitle {...item.request} /> : <Text fw={500}>{nameFor(item)}</Text>}
      <Text c="dimmed" fz={13}>
        {[item.request?.requester && nameOf(item.request.requester), item.step].filter(Boolean).join(" · ")}
      </Text>
      <div className={classes.narrow}>
        <Problem item={item} />
      </div>
    </>
  );
  const time = ({ since, dueAt, state }: Item) => (
    <Text c="dimmed" style={{ whiteSpace: "nowrap" }}>
      {view !== "work" ? <Age at={since} /> : dueAt && state !== "failed" && <Time at={dueAt} />}
    </Text>
  );
  const isFiltered = ["kind", "state"].some((name) => query.get(name));
  return (
    <>
      <FixTable
        rows={page.items}
        targetOf={targetOf}
        suggests={view !== "work"}
        columns={[
          { title: t("operations.columns.subject"), cell: subject },
          {
            title: t(view === "work" ? "operations.columns.work" : "operations.columns.problem"),
            wide: true,
            cell: (item) => <Problem item={item} />,
          },
          { title: t(view === "work" ? "operations.columns.due" : "operations.columns.since"), wide: true, cell: time },
        ]}
        empty={
          <Card>
            <Empty
              icon={<IconCircleCheck />}
              title={t(isFiltered ? "common.noMatch" : `operations.empty.${view}`)}
              text={t(`operations.empty.${view}Text`)}
            />
          </Card>
        }
      />
      <Pager next={page.next} />
    </>
  );
}

const stateTones = { waiting: "grey", running: "blue", retrying: "amber", failed: "red" } satisfies Record<
  string,
  Tone
>;

function Problem({ item }: { item: Item }) {
  const t = useTranslations("operations");
  const ways = useTranslations("waysOut");
  const { kind, state, holder, detail, error, request, failing } = item;
  const nameOf = useNameOf();
  const person = holder && nameOf(holder);
  const sentences = [
    failing && t("why.failing", { count: failing }),
    isAbandoned(item) && ways("abandoned", { person: holder?.name ?? "" }),
    kind === "needs-owner" && item.isMovable && (person ? t("why.unknown", { person }) : t("why.vacant")),
    kind === "overdue" && (person ? t("why.holder", { person }) : t("why.unclaimed")),
    (kind === "stranded" || kind === "no-worker") && t(`why.${kind}`),
    kind === "mail" && person && t("why.to", { detail: person }),
    !failing && detail && (kind === "suspended" ? detail : t(kind === "webhook" ? "why.to" : "why.topic", { detail })),
    request?.isRecused && item.isManaged && !isDelivery(item) && ways("ownInList"),
  ];
  return (
    <div className={classes.problem}>
      <Group gap={4}>
        <Tag tone={state ? "grey" : "amber"}>{t(`kinds.${kind}`)}</Tag>
        {state && <Tag tone={stateTones[state]}>{t(`states.${state}`)}</Tag>}
        {request?.suspended && kind !== "suspended" && !isDelivery(item) && <StateTag state="suspended" />}
      </Group>
      <Text fz={13} lineClamp={4}>
        {sentences.filter(Boolean).join(" ")}
      </Text>
      <ErrorText error={error} />
    </div>
  );
}
