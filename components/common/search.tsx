import { TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useEffect, useRef } from "react";
import { useQuery } from "./use-query.ts";

export function Search({ placeholder, ...props }: TextInputProps) {
  const query = useQuery();
  const search = useDebouncedCallback((text: string) => query.filter({ search: text.trim(), request: null }), 300);
  const input = useRef<HTMLInputElement>(null);
  const asked = query.get("search") ?? "";
  // A link or Back changes the search too. While someone types, the address lags behind them.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = asked;
  }, [asked]);
  return (
    <TextInput
      aria-label={placeholder}
      {...props}
      ref={input}
      type="search"
      maxLength={200}
      placeholder={placeholder}
      leftSection={<IconSearch size={16} />}
      defaultValue={asked}
      onChange={(event) => search(event.target.value)}
    />
  );
}
