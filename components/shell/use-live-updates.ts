import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";

const quietMs = 1000;
const afterEndMs = 2000;
const afterRefusalMs = 15_000;

// Only a document's first connection says when its page was read. The server has any other read again: after a gap, or
// back from the history, a page may show old rights or another person's inbox.
let isJustLoaded = true;

/** A report is costly to work out, and should hold still while it is read. So is a list that no index is in the order of. */
const holdsStill = ({ pathname, search }: Location) =>
  pathname === "/reports" || (pathname === "/requests" && /[?&](where=|order=asc|sort=(?!started))/.test(search));

/** Reads the page again when a request that this person can see changes, at most once a second. */
export function useLiveUpdates(readAt: string): void {
  const router = useRouter();
  // Each refresh brings a new mark, which must not open a new connection.
  const [since] = useState(readAt);
  useEffect(() => {
    let source: EventSource | undefined;
    let timer: number | undefined;
    let retry: number | undefined;
    let last = 0;
    const refresh = () => {
      if (holdsStill(location)) return;
      const wait = Math.max(0, last + quietMs - Date.now());
      timer ??= window.setTimeout(() => {
        timer = undefined;
        last = Date.now();
        router.refresh();
      }, wait);
    };
    // A browser has about six connections to a host, so a hidden tab gives its one up.
    const connect = () => {
      source?.close();
      clearTimeout(retry);
      const query = isJustLoaded ? `?${new URLSearchParams({ since })}` : "";
      isJustLoaded = false;
      if (document.hidden) return;
      source = new EventSource(`/api/live${query}`);
      source.onmessage = refresh;
      // The browser's own retry would send the mark again, and gives up after an error page from a proxy.
      source.onerror = () => {
        retry = window.setTimeout(connect, source?.readyState === EventSource.CLOSED ? afterRefusalMs : afterEndMs);
        source?.close();
      };
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      source?.close();
      clearTimeout(timer);
      clearTimeout(retry);
    };
  }, [router, since]);
}
