import { Anchor, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { type HandoverItem, itemKinds } from "@/common/handover-item.ts";
import type { Messages } from "@/messages/index.ts";
import common from "../common/common.module.css";
import { Card } from "../common/page.tsx";
import { Tag } from "../common/tag.tsx";

/** `listed` is before a successor is chosen. */
type Stage = "listed" | "previewed" | "done";

const pages: Partial<Record<HandoverItem["kind"], string>> = { task: "/requests", rule: "/processes" };

export function HandoverItems({ items, stage }: { items: HandoverItem[]; stage: Stage }) {
  const t = useTranslations("handover");
  return itemKinds.map((kind) => {
    // What stays comes first, because it is what the admin must still see to.
    const rows = items
      .map((item, position) => ({ item, position }))
      .filter(({ item }) => item.kind === kind)
      .sort((a, b) => Number(!a.item.refused) - Number(!b.item.refused));
    return (
      rows.length > 0 && (
        <Card key={kind} title={t(`kinds.${kind}`)} aside={<Tag tone="grey">{rows.length}</Tag>}>
          <ul className={common.lines}>
            {rows.map(({ item, position }) => (
              <Item key={position} item={item} stage={stage} />
            ))}
          </ul>
        </Card>
      )
    );
  });
}

function Item({ item: { kind, id, name, detail, requester, refused }, stage }: { item: HandoverItem; stage: Stage }) {
  const t = useTranslations("handover");
  const page = pages[kind];
  const reason = `reasons.${refused as keyof Messages["handover"]["reasons"]}` as const;
  return (
    <li>
      <div style={{ overflowWrap: "anywhere" }}>
        {page ? (
          <Anchor component={Link} href={`${page}/${id}`} prefetch={false} display="block" c="var(--text)" fw={500}>
            {name}
          </Anchor>
        ) : (
          <Text fw={500}>{name}</Text>
        )}
        <Text c="dimmed" fz={13}>
          {[detail, requester].filter(Boolean).join(" · ")}
        </Text>
        {refused && <Text fz={13}>{t(t.has(reason) ? reason : "reasons.other")}</Text>}
      </div>
      {refused && <Tag tone="amber">{t(stage === "done" ? "stayed" : "stays")}</Tag>}
      {!refused && stage !== "listed" && (
        <Tag tone={stage === "done" ? "green" : "blue"}>{t(stage === "done" ? "moved" : "moves")}</Tag>
      )}
    </li>
  );
}
