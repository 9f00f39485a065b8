import { Button, Group } from "@mantine/core";
import { IconFilter } from "@tabler/icons-react";
import dynamic from "next/dynamic";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { InboxFilters } from "@/server/requests/lists/inbox.ts";
import { Search } from "../common/search.tsx";

const Filters = dynamic(() => import("./filters.tsx").then(({ Filters }) => Filters));

export const countSet = ({ process, status, from, until }: InboxFilters) =>
  [process, status, from ?? until].filter(Boolean).length;

/** The search, and the filters behind a button that says how many are set. */
export function Finder({ filters }: { filters: InboxFilters }) {
  const t = useTranslations("inbox");
  const count = countSet(filters);
  const [isOpen, setOpen] = useState(count > 0);
  return (
    <>
      <Group gap={8} wrap="nowrap">
        <Search flex={1} placeholder={t("search")} />
        <Button
          variant={count ? "light" : "default"}
          px={9}
          flex="none"
          title={t("filters.open", { count })}
          aria-label={t("filters.open", { count })}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <IconFilter size={17} />
          {count || undefined}
        </Button>
      </Group>
      {isOpen && <Filters filters={filters} isSet={count > 0} />}
    </>
  );
}
