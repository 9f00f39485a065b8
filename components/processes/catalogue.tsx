"use client";

import { Button } from "@mantine/core";
import { IconFileText, IconSearch, IconSquarePlus } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { Page as Rows } from "@/server/platform/paging.ts";
import type { CatalogueEntry } from "@/server/processes/catalogue.ts";
import type { DraftRow } from "@/server/requests/drafts.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { colourOf } from "../common/person.tsx";
import { Search } from "../common/search.tsx";
import { Tag } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import { DraftList } from "../forms/draft-list.tsx";
import classes from "./processes.module.css";

/** Fewer are quicker to look through than to search. */
const searchedFrom = 13;

interface CatalogueProps {
  page: Rows<CatalogueEntry>;
  drafts: DraftRow[];
  /** The ids of the drafts' processes that the viewer can start now. */
  startable: string[];
  isAdmin: boolean;
}

export function Catalogue({ page: { items: entries, next }, drafts, startable, isAdmin }: CatalogueProps) {
  const t = useTranslations();
  const query = useQuery();
  // Once there, the box stays, so that clearing it does not take the focus away.
  const [isSearched] = useState(Boolean(query.get("search") || query.get("after")) || entries.length >= searchedFrom);
  return (
    <Page
      title={t("titles.new")}
      subtitle={(isSearched || entries.length > 0) && t("catalogue.subtitle")}
      actions={isSearched && <Search placeholder={t("catalogue.search")} w={260} />}
    >
      {entries.length ? (
        <ul className={classes.catalogue}>
          {entries.map(({ id, name, description, tenant, unbound }) => (
            <li key={id}>
              <Link href={`/new/${id}`} prefetch={false} className={classes.entry}>
                <span className={classes.icon} style={{ background: colourOf(name) }}>
                  <IconFileText size={22} stroke={1.7} />
                </span>
                <div style={{ alignSelf: description ? undefined : "center" }}>
                  <p className={classes.entryName}>
                    {name} {isAdmin && tenant && <Tag tone="grey">{tenant}</Tag>}{" "}
                    {unbound.length > 0 && <Tag tone="amber">{t("processes.unboundTag")}</Tag>}
                  </p>
                  {description && <p className={classes.entryText}>{description}</p>}
                </div>
              </Link>
            </li>
          ))}
        </ul>
      ) : isSearched ? (
        <Card>
          <Empty icon={<IconSearch />} title={t("catalogue.noMatch")} />
        </Card>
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
      <Pager next={next} />
      {drafts.length > 0 && <DraftList drafts={drafts} startable={startable} />}
    </Page>
  );
}
