const lost = new Set([
  // Node's, and postgres.js's own.
  ...["ECONNREFUSED", "ECONNRESET", "EPIPE", "ETIMEDOUT", "EHOSTUNREACH", "ENETUNREACH", "ENOTFOUND", "EAI_AGAIN"],
  ...[
    "CONNECTION_CLOSED",
    "CONNECTION_DESTROYED",
    "CONNECTION_ENDED",
    "CONNECT_TIMEOUT",
    "QUEUE_TIMEOUT",
    "QUERY_TIMEOUT",
  ],
  // PostgreSQL is shutting down, has crashed, is starting, is full, or is now a standby.
  ...["57P01", "57P02", "57P03", "53300", "25006"],
  // A lock or a statement is past its deadline, or the disk is full.
  ...["55P03", "57014", "53100", "ENOSPC"],
  // What Prisma's adapter makes of Node's.
  ...["DatabaseNotReachable", "ConnectionClosed", "SocketTimeout"],
]);

interface DriverError {
  code?: string;
  meta?: { driverAdapterError?: { cause?: { kind?: string; originalCode?: string } } };
  cause?: { kind?: string; originalCode?: string };
}

/** Whether a query failed for want of the database, and so says nothing about the work. If it was a commit, that may have happened. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code, meta, cause }: DriverError = error as DriverError;
  const wrapped = meta?.driverAdapterError?.cause ?? cause;
  return [code, wrapped?.kind, wrapped?.originalCode].some((each) => lost.has(each ?? ""));
}
