import { useRouter } from "next/navigation";
import { useEffect } from "react";

const quietMs = 1000;

/** Reads the page again when a request that this person can see changes, at most once a second. */
export function useLiveUpdates(): void {
  const router = useRouter();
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
    const connect = () => {
      source?.close();
      if (document.hidden) return;
      source = new EventSource("/api/live");
      source.onmessage = refresh;
      // Catches up on what happened while there was no connection.
      source.onopen = refresh;
    };
    // After an error page from a proxy, a browser does not reconnect by itself.
    const retry = window.setInterval(() => source?.readyState === EventSource.CLOSED && connect(), 15_000);
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      source?.close();
      clearTimeout(timer);
      clearInterval(retry);
    };
  }, [router]);
}
