import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { useEffect } from "react";

type Changes = Record<string, string | null | undefined>;

/** Filters that are set while the page is still loading an earlier one must not undo it. */
let underWay: Changes = {};

/** A list's filters and position, which live in the address so that it can be shared and reloaded. */
export function useQuery() {
  const router = useRouter();
  const path = usePathname();
  const query = useSearchParams();
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is the change of address that matters
  useEffect(() => {
    underWay = {};
  }, [path, query]);
  const href = (changes: Changes) => {
    const next = new URLSearchParams(query);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    return next.size ? `${path}?${next}` : path;
  };
  const replace = (changes: Changes) => {
    underWay = { ...underWay, ...changes };
    router.replace(href(underWay), { scroll: false });
  };
  return {
    get: (name: string) => query.get(name),
    /** With any change that is still on its way, for a parameter that is changed in part. */
    latest: (name: string) => (name in underWay ? underWay[name] : query.get(name)),
    href,
    replace,
    /** A change of filter goes back to the first page. */
    filter: (changes: Changes) => replace({ ...changes, after: null }),
  };
}
