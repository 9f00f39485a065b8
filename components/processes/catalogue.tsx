"use client";

import { Button, Title } from "@mantine/core";
import { IconSearch, IconSquarePlus } from "@tabler/icons-react";
import Link from "next/link";
import { useLocale, useTranslations } from "next-intl";
import { useId } from "react";
import { type Category, categoryName } from "@/common/catalogue.ts";
import { grouped } from "@/engine/base/grouped.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import type { CatalogueEntry } from "@/server/processes/catalogue.ts";
import type { DraftRow } from "@/server/requests/filing/drafts.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Search } from "../common/search.tsx";
import { Tag } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import { DraftList } from "../forms/draft-list.tsx";
import classes from "./catalogue.module.css";
import { ProcessIcon } from "./process-icon.tsx";

/** Fewer are quicker to look through without headings. */
const headedFrom = 9;

interface CatalogueProps {
  page: Rows<CatalogueEntry>;
  categories: Category[];
  /** Those that the viewer has filed lately, latest first. */
  recent: CatalogueEntry[];
  drafts: DraftRow[];
  /** The ids of the drafts' processes that the viewer can start now. */
  startable: string[];
  isAdmin: boolean;
}

export function Catalogue({ page: { items, next }, categories, recent, drafts, startable, isAdmin }: CatalogueProps) {
  const t = useTranslations();
  const query = useQuery();
  const locale = useLocale();
  const { compare } = new Intl.Collator(locale);
  const isFiltered = ["search", "category", "after"].some((name) => query.get(name));
  const isEmpty = !items.length && !isFiltered;
  const names = [...new Set(categories.map((category) => categoryName(category, locale)))].sort(compare);
  const entries = items.toSorted((a, b) => compare(a.name, b.name));
  const byCategory = grouped(entries, ({ category }) => categoryName(category, locale));
  const isHeaded = entries.length >= headedFrom && byCategory.size > 1;
  return (
    <Page
      title={t("titles.new")}
      subtitle={!isEmpty && t("catalogue.subtitle")}
      actions={!isEmpty && <Search placeholder={t("catalogue.search")} w={260} />}
    >
      {drafts.length > 0 && !isFiltered && <DraftList drafts={drafts} startable={startable} />}
      {names.length > 0 && (
        <nav className={classes.categories} aria-label={t("catalogue.categories")}>
          {["", ...names].map((name) => (
            <Link
              key={name}
              href={query.href({ category: name, after: null })}
              prefetch={false}
              replace
              aria-current={name === (query.get("category") ?? "") || undefined}
            >
              {name || t("catalogue.all")}
            </Link>
          ))}
        </nav>
      )}
      {!isFiltered && entries.length >= headedFrom && recent.length > 0 && (
        <Shelf title={t("catalogue.recent")} entries={recent} isAdmin={isAdmin} />
      )}
      {isHeaded &&
        [...names, ""].map((name) => {
          const here = byCategory.get(name);
          return here && <Shelf key={name} title={name || t("catalogue.other")} entries={here} isAdmin={isAdmin} />;
        })}
      {!isHeaded && entries.length > 0 && (
        <Shelf
          title={!isFiltered && entries.length >= headedFrom && recent.length > 0 ? t("catalogue.all") : undefined}
          entries={entries}
          isAdmin={isAdmin}
        />
      )}
      {!entries.length && (
        <Card>
          {isFiltered ? (
            <Empty icon={<IconSearch />} title={t("catalogue.noMatch")} />
          ) : (
            <Empty
              icon={<IconSquarePlus />}
              title={t("catalogue.empty")}
              text={t(isAdmin ? "processes.emptyText" : "catalogue.emptyText")}
            >
              {isAdmin && (
                <Button component={Link} href="/design/new" prefetch={false}>
                  {t("design.newProcess")}
                </Button>
              )}
            </Empty>
          )}
        </Card>
      )}
      <Pager next={next} />
    </Page>
  );
}

function Shelf({ title, entries, isAdmin }: { title?: string; entries: CatalogueEntry[]; isAdmin: boolean }) {
  const t = useTranslations("processes");
  const heading = useId();
  return (
    <section aria-labelledby={title && heading}>
      {title && (
        <Title order={2} id={heading} mb={8}>
          {title}
        </Title>
      )}
      <ul className={classes.entries}>
        {entries.map(({ id, name, description, icon, tenant, unbound }) => (
          <li key={id}>
            <Link href={`/new/${id}`} prefetch={false} className={classes.entry}>
              <ProcessIcon icon={icon} id={id} />
              <div style={{ alignSelf: description ? undefined : "center" }}>
                <p className={classes.name}>
                  {name} {isAdmin && tenant && <Tag tone="grey">{tenant}</Tag>}{" "}
                  {unbound.length > 0 && <Tag tone="amber">{t("unboundTag")}</Tag>}
                </p>
                {description && <p className={classes.text}>{description}</p>}
              </div>
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
