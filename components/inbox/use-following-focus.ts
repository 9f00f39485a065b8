import { useEffect, useRef, useState } from "react";

/** Takes the focus to a request once it has opened in `pane`, so that a keyboard need not pass every row of the list. */
export function useFollowingFocus(openId: string | undefined) {
  const pane = useRef<HTMLDivElement>(null);
  const [awaitedId, follow] = useState<string>();
  useEffect(() => {
    if (!awaitedId || awaitedId !== openId) return;
    follow(undefined);
    // Whoever has begun something else meanwhile keeps their place.
    if (document.activeElement?.matches("body, a"))
      pane.current?.querySelector("article")?.focus({ preventScroll: true });
  }, [awaitedId, openId]);
  return { pane, follow };
}
