import { Button, Group } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useQuery } from "./use-query.ts";

export function Pager({ next }: { next: string | null }) {
  const t = useTranslations("common");
  const query = useQuery();
  const link = (after: string | null, label: string) => (
    <Button component={Link} href={query.href({ after, request: null })} prefetch={false} variant="default" size="xs">
      {label}
    </Button>
  );
  if (!next && !query.get("after")) return null;
  return (
    <Group justify="center" gap="xs" p="sm">
      {query.get("after") && link(null, t("firstPage"))}
      {next && link(next, t("nextPage"))}
    </Group>
  );
}
