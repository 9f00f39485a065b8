import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";

const quietMs = 1000;

/** Reads the page again when a request that this person can see changes, at most once a second. */
export function useLiveUpdates(readAt: string): void {
  const router = useRouter();
  // Each refresh brings a new mark, which must not open a new connection.
  const [since] = useState(readAt);
  useEffect(() => {
    let source: EventSource | undefined;
    let timer: number | undefined;
    let last = 0;
    const refresh = () => {
      // A report is costly to work out, and should hold still while it is read.
      if (location.pathname === "/reports") return;
      const wait = Math.max(0, last + quietMs - Date.now());
      timer ??= window.setTimeout(() => {
        timer = undefined;
        last = Date.now();
        router.refresh();
      }, wait);
    };
    // A browser has about six connections to a host, so a hidden tab gives its one up.
    const connect = (query = "") => {
      source?.close();
      if (document.hidden) return;
      source = new EventSource(`/api/live${query}`);
      source.onmessage = refresh;
    };
    const reconnect = () => connect();
    // After an error page from a proxy, a browser does not reconnect by itself.
    const retry = window.setInterval(() => source?.readyState === EventSource.CLOSED && reconnect(), 15_000);
    // Only the first connection has the mark. The server answers any other by saying that something has changed.
    connect(`?${new URLSearchParams({ since })}`);
    document.addEventListener("visibilitychange", reconnect);
    return () => {
      document.removeEventListener("visibilitychange", reconnect);
      source?.close();
      clearTimeout(timer);
      clearInterval(retry);
    };
  }, [router, since]);
}
