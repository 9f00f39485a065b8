import { Button, Group } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useQuery } from "./use-query.ts";

/** `name` is that of its position in the address, for a page with two lists. */
export function Pager({ next, name = "after", scroll }: { next: string | null; name?: string; scroll?: boolean }) {
  const t = useTranslations("common");
  const query = useQuery();
  const link = (after: string | null, label: string) => (
    <Button
      component={Link}
      href={query.href({ [name]: after, request: null })}
      prefetch={false}
      scroll={scroll}
      variant="default"
      size="xs"
    >
      {label}
    </Button>
  );
  if (!next && !query.get(name)) return null;
  return (
    <Group justify="center" gap="xs" p="sm">
      {query.get(name) && link(null, t("firstPage"))}
      {next && link(next, t("nextPage"))}
    </Group>
  );
}
