import { Button, Group, Select, Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { InboxFilters } from "@/server/requests/lists/inbox.ts";
import { DateRangeFilter } from "../common/date-range-input.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";

const statuses = ["running", "returned", "approved", "rejected", "withdrawn", "cancelled", "completed"] as const;

export function Filters({ filters, isSet }: { filters: InboxFilters; isSet: boolean }) {
  const t = useTranslations();
  const query = useQuery();
  const loading = useAction();
  const [processes, setProcesses] = useState<{ id: string; name: string }[]>([]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: they are read once for each opening
  useEffect(() => void loading.run(() => perform("inboxProcesses", filters.process), setProcesses), []);
  const set = (changes: Partial<Record<keyof InboxFilters, string | null>>) =>
    query.filter({ ...changes, request: null });
  const choice = (name: "process" | "status") => ({
    size: "xs",
    label: t(`inbox.filters.${name}`),
    placeholder: t("inbox.filters.any"),
    clearable: true,
    onChange: (value: string | null) => set({ [name]: value }),
  });
  return (
    <Stack gap={6}>
      <Group gap={8} grow>
        <Select
          {...choice("process")}
          searchable
          data={processes.map(({ id, name }) => ({ value: id, label: name }))}
          value={processes.find(({ id }) => id === filters.process)?.id ?? null}
        />
        <Select
          {...choice("status")}
          data={statuses.map((value) => ({ value, label: t(`statuses.${value}`) }))}
          value={filters.status ?? null}
        />
      </Group>
      <DateRangeFilter
        size="xs"
        labels={{ from: t("inbox.filters.from"), until: t("inbox.filters.until") }}
        value={{ from: filters.from ?? "", until: filters.until ?? "" }}
        onChange={set}
      />
      <FailureNotice failure={loading.failure} />
      {isSet && (
        <Button
          size="compact-xs"
          variant="subtle"
          ml="auto"
          onClick={() => set({ process: null, status: null, from: null, until: null })}
        >
          {t("inbox.filters.clear")}
        </Button>
      )}
    </Stack>
  );
}
