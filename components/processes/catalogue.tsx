"use client";

import { Button, Text } from "@mantine/core";
import { IconFileText, IconSquarePlus } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { CatalogueEntry } from "@/server/processes/catalogue.ts";
import type { DraftRow } from "@/server/requests/drafts.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { colourOf } from "../common/person.tsx";
import { Tag } from "../common/tag.tsx";
import { DraftList } from "../forms/draft-list.tsx";
import classes from "./processes.module.css";

export function Catalogue({
  entries,
  drafts,
  isAdmin,
}: {
  entries: CatalogueEntry[];
  drafts: DraftRow[];
  isAdmin: boolean;
}) {
  const t = useTranslations();
  return (
    <Page title={t("titles.new")} subtitle={entries.length > 0 && t("catalogue.subtitle")}>
      {entries.length ? (
        <ul className={classes.catalogue}>
          {entries.map(({ id, name, description, tenant, unbound }) => (
            <li key={id}>
              <Link href={`/new/${id}`} prefetch={false} className={classes.entry}>
                <span className={classes.icon} style={{ background: colourOf(name) }}>
                  <IconFileText size={22} stroke={1.7} />
                </span>
                <div style={{ alignSelf: description ? undefined : "center" }}>
                  <Text fw={600}>
                    {name} {isAdmin && tenant && <Tag tone="grey">{tenant}</Tag>}{" "}
                    {unbound.length > 0 && <Tag tone="amber">{t("processes.unboundTag")}</Tag>}
                  </Text>
                  {description && (
                    <Text c="dimmed" fz={13} lineClamp={3}>
                      {description}
                    </Text>
                  )}
                </div>
              </Link>
            </li>
          ))}
        </ul>
      ) : (
        <Card>
          <Empty
            icon={<IconSquarePlus />}
            title={t("catalogue.empty")}
            text={t(isAdmin ? "processes.emptyText" : "catalogue.emptyText")}
          >
            {isAdmin && (
              <Button component={Link} href="/processes" variant="default">
                {t("titles.processes")}
              </Button>
            )}
          </Empty>
        </Card>
      )}
      {drafts.length > 0 && <DraftList drafts={drafts} startable={entries.map(({ id }) => id)} />}
    </Page>
  );
}
