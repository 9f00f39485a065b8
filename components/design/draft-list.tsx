import { Button, Group, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { DraftList as Drafts } from "@/server/processes/drafts/list.ts";
import common from "../common/common.module.css";
import { Card } from "../common/page.tsx";
import { useNameOf } from "../common/person.tsx";
import { Tag } from "../common/tag.tsx";
import { Age } from "../common/time.tsx";
import { useQuery } from "../common/use-query.ts";
import { useOrigin } from "./use-origin.ts";

/** It shares its pages with another list, so its position has a name of its own. */
export function DraftList({ drafts: { items, next } }: { drafts: Drafts }) {
  const t = useTranslations();
  const nameOf = useNameOf();
  const query = useQuery();
  const originOf = useOrigin();
  const isLater = query.get("drafts") !== null;
  if (!items.length && !isLater) return null;
  const link = (href: string, label: string, name?: string) => (
    <Button component={Link} href={href} prefetch={false} variant="default" size="xs" flex="none" aria-label={name}>
      {label}
    </Button>
  );
  const pages = (
    <Group gap="xs">
      {isLater && link(query.href({ drafts: null }), t("common.firstPage"))}
      {next && link(query.href({ drafts: next }), t("common.nextPage"))}
    </Group>
  );
  return (
    <Card title={t("design.drafts")} aside={pages}>
      <ul className={common.lines}>
        {items.map(({ id, name, isBehind, isSetAside, savedBy, savedAt, ...origin }) => (
          <li key={id}>
            <div>
              <Group gap={8}>
                <Text fw={500}>{name || t("design.untitled")}</Text>
                <Tag tone="grey">{originOf(origin)}</Tag>
                {isSetAside && <Tag tone="amber">{t("design.setAside")}</Tag>}
                {isBehind && <Tag tone="amber">{t("design.behind")}</Tag>}
              </Group>
              <Text c="dimmed" size="xs">
                {nameOf(savedBy)} · <Age at={savedAt} />
              </Text>
            </div>
            {link(
              `/design/${id}`,
              t("design.continue"),
              t("design.continueNamed", { name: name || t("design.untitled") }),
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
