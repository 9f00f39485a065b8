import { useFormatter, useNow } from "next-intl";

export const full = { dateStyle: "medium", timeStyle: "short" } as const;

// The server's and the browser's locale data can differ by a space, which is not worth a second render.

export function Time({ at }: { at: Date }) {
  return (
    <time dateTime={at.toISOString()} suppressHydrationWarning>
      {useFormatter().dateTime(at, full)}
    </time>
  );
}

export function Age({ at }: { at: Date }) {
  const format = useFormatter();
  const now = useNow({ updateInterval: 60_000 });
  // What arrived live can be newer than the clock's last tick.
  const text = format.relativeTime(at, at > now ? at : now);
  return (
    <time dateTime={at.toISOString()} title={format.dateTime(at, full)} suppressHydrationWarning>
      {text}
    </time>
  );
}
