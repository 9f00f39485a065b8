import { Text } from "@mantine/core";
import type { RequestRow } from "@/server/requests/lists/rows.ts";
import { RowLink } from "../common/table.tsx";

export function RequestTitle({ id, title, number }: Pick<RequestRow, "id" | "title" | "number">) {
  return (
    <RowLink href={`/requests/${id}`}>
      {title}{" "}
      <Text component="span" c="dimmed" size="xs" fw={400}>
        #{number}
      </Text>
    </RowLink>
  );
}
