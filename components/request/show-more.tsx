import { Button, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { extentSteps } from "@/common/request-extent.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import { useQuery } from "../common/use-query.ts";

// How much of a request is shown is in the address, so that a live update keeps it. `of` ties it to one request of the inbox.

function changed({ id, extent }: RequestDetail, change: Partial<RequestDetail["extent"]>) {
  const { lines, places, holder } = { ...extent, ...change };
  return { of: id, lines: String(lines), places: String(places), holder };
}

/** A search for a holder that has not filled its list has found them all. */
export const mayShowMore = ({ extent }: RequestDetail, shown: number) => !extent.holder || shown >= extent.places;

/** Past the most that a page shows, it leads to the record. */
export function ShowMore({
  request,
  of,
  label,
}: {
  request: RequestDetail;
  of: keyof typeof extentSteps;
  label: string;
}) {
  const query = useQuery();
  const { more, most } = extentSteps[of];
  const shown = request.extent[of];
  const href = query.href(changed(request, { [of]: Math.min(shown + more, most) }));
  const isHere = shown < most;
  return (
    <Button
      component={Link}
      href={isHere ? href : `/requests/${request.id}/record`}
      replace={isHere}
      scroll={!isHere}
      prefetch={false}
      variant="default"
      size="xs"
    >
      {label}
    </Button>
  );
}

/** Narrows the seats and the waiting tasks. */
export function FindHolder({ request }: { request: RequestDetail }) {
  const label = useTranslations("request")("findHolder");
  const query = useQuery();
  const find = useDebouncedCallback((text: string) => query.replace(changed(request, { holder: text.trim() })), 300);
  return (
    <TextInput
      type="search"
      size="xs"
      maw={260}
      maxLength={200}
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={14} />}
      defaultValue={request.extent.holder}
      onChange={(event) => find(event.target.value)}
    />
  );
}
