import { usePathname, useRouter, useSearchParams } from "next/navigation";

type Changes = Record<string, string | null | undefined>;

/** A list's filters and position, which live in the address so that it can be shared and reloaded. */
export function useQuery() {
  const router = useRouter();
  const path = usePathname();
  const query = useSearchParams();
  const href = (changes: Changes) => {
    const next = new URLSearchParams(query);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    return next.size ? `${path}?${next}` : path;
  };
  return {
    get: (name: string) => query.get(name),
    href,
    /** A change of filter goes back to the first page. */
    filter: (changes: Changes) => router.replace(href({ ...changes, after: null }), { scroll: false }),
  };
}
