import { useEffect, useRef, useState } from "react";
import type { Totals } from "@/server/requests/lists/table/totals.ts";

/** A sum that took a second is worked out again at most every twenty, however often the list changes. */
const restFactor = 20;

/**
 * The totals for a query, once they have arrived, or "failed". Those of an earlier query are never given. They are asked
 * for again whenever `rows` is another object, which it is each time the page is read.
 */
export function useTotals(query: string, rows: unknown): Totals | "failed" | undefined {
  const [answer, setAnswer] = useState<{ query: string; totals: Totals | "failed" }>();
  const refresh = useRef<() => void>(undefined);

  useEffect(() => {
    const stop = new AbortController();
    let timer: number | undefined;
    let isStale = false;
    async function ask() {
      const began = performance.now();
      isStale = false;
      const totals: Totals | "failed" = await fetch(`/requests/totals?${query}`, { signal: stop.signal })
        .then((response) => (response.ok ? response.json() : "failed"))
        .catch(() => "failed");
      if (stop.signal.aborted) return;
      setAnswer({ query, totals });
      timer = window.setTimeout(rested, restFactor * (performance.now() - began));
    }
    let isResting = true;
    function rested() {
      isResting = isStale;
      if (isStale) ask();
    }
    // The rows that came with this query need no second answer.
    queueMicrotask(() => {
      refresh.current = () => {
        isStale = true;
        if (!isResting) rested();
      };
    });
    ask();
    return () => {
      refresh.current = undefined;
      stop.abort();
      clearTimeout(timer);
    };
  }, [query]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: it is the change of rows that matters
  useEffect(() => refresh.current?.(), [rows]);
  return answer?.query === query ? answer.totals : undefined;
}
