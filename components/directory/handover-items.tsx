import { Anchor, Checkbox, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { type HandoverItem, itemKinds, optionalKinds, shownOfKind } from "@/common/handover-item.ts";
import type { Messages } from "@/messages/index.ts";
import type { Handover, HandoverInput } from "@/server/absences/handover/handover.ts";
import common from "../common/common.module.css";
import { Card } from "../common/page.tsx";
import { Tag } from "../common/tag.tsx";
import { useValueText } from "../request/values.tsx";

export type LeftOut = NonNullable<HandoverInput["leaveOut"]>;

export const isLeftOut = (leaveOut: LeftOut, item: HandoverItem) =>
  leaveOut.some(({ kind, id }) => kind === item.kind && id === item.id);

interface ItemsProps {
  handover: Handover;
  /** `listed` is before a successor is chosen. */
  stage: "listed" | "previewed" | "done";
  leaveOut: LeftOut;
  onLeaveOut(leaveOut: LeftOut): void;
}

const pages: Partial<Record<HandoverItem["kind"], (id: string) => string>> = {
  task: (id) => `/requests/${id}`,
  "later-step": (id) => `/requests/${id}`,
  rule: (id) => `/processes/${id}`,
  "process-admin": (id) => `/processes/${id}`,
  starter: (id) => `/processes/${id}`,
  trigger: (id) => `/processes/${id}/runs`,
  token: () => "/service-accounts",
};

export function HandoverItems(props: ItemsProps) {
  const t = useTranslations("handover");
  const { items } = props.handover;
  return itemKinds.map((kind) => {
    const count = items.filter((item) => item.kind === kind).length;
    const shown = shownOfKind(items, kind);
    return (
      count > 0 && (
        <Card key={kind} title={t(`kinds.${kind}`)} aside={<Tag tone="grey">{count}</Tag>}>
          <ul className={common.lines}>
            {shown.map((item) => (
              <Item key={items.indexOf(item)} item={item} {...props} />
            ))}
          </ul>
          {count > shown.length && (
            <Text c="dimmed" fz={13} mt="sm">
              {t("more", { count: count - shown.length })}
            </Text>
          )}
        </Card>
      )
    );
  });
}

function Item({ item, handover, stage, leaveOut, onLeaveOut }: ItemsProps & { item: HandoverItem }) {
  const t = useTranslations("handover");
  const textOf = useValueText();
  const { id, detail, refused, isAlone, reportsTo } = item;
  const request = item.kind === "task" || item.kind === "later-step" ? handover.requests[id] : undefined;
  const name = request ? `${request.title} #${request.number}` : item.name;
  const facts = [
    detail,
    request?.requester?.name,
    ...(request?.summary.map(({ value }) => textOf(value)) ?? []),
    isAlone && t("alone"),
    reportsTo !== undefined && (reportsTo === null ? t("reportsToNobody") : t("reportsTo", { name: reportsTo })),
  ];
  const href = pages[item.kind]?.(id);
  const optional = optionalKinds.find((kind) => kind === item.kind);
  const stays = refused !== undefined || isLeftOut(leaveOut, item);
  const reason = `reasons.${refused as keyof Messages["handover"]["reasons"]}` as const;
  return (
    <li>
      {optional && stage === "previewed" && !refused && (
        <Checkbox
          aria-label={t("include", { name })}
          checked={!stays}
          onChange={() =>
            onLeaveOut(
              stays ? leaveOut.filter((each) => !isLeftOut([each], item)) : [...leaveOut, { kind: optional, id }],
            )
          }
        />
      )}
      <div style={{ overflowWrap: "anywhere", flex: 1 }}>
        {href ? (
          <Anchor component={Link} href={href} prefetch={false} display="block" c="var(--text)" fw={500}>
            {name}
          </Anchor>
        ) : (
          <Text fw={500}>{name}</Text>
        )}
        <Text c="dimmed" fz={13} lineClamp={2} suppressHydrationWarning>
          {facts.filter(Boolean).join(" · ")}
        </Text>
        {refused && <Text fz={13}>{t(t.has(reason) ? reason : "reasons.other")}</Text>}
      </div>
      {stays && <Tag tone="amber">{t(stage === "done" ? "stayed" : "stays")}</Tag>}
      {!stays && stage !== "listed" && (
        <Tag tone={stage === "done" ? "green" : "blue"}>{t(stage === "done" ? "moved" : "moves")}</Tag>
      )}
    </li>
  );
}
