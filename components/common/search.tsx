import { TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useQuery } from "./use-query.ts";

export function Search({ placeholder, ...props }: TextInputProps) {
  const query = useQuery();
  const search = useDebouncedCallback((text: string) => query.filter({ search: text.trim(), request: null }), 300);
  return (
    <TextInput
      {...props}
      type="search"
      maxLength={200}
      aria-label={placeholder}
      placeholder={placeholder}
      leftSection={<IconSearch size={16} />}
      defaultValue={query.get("search") ?? ""}
      onChange={(event) => search(event.target.value)}
    />
  );
}
