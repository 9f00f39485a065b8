// What the benchmark, which is typed, uses of postgres.js.
export function findPostgres(): string | undefined;
export function startPostgres(options: { durable: boolean; countsBuffers: boolean }): Promise<{
  url: string;
  createDatabase(): Promise<string>;
  whileDown(mode: "fast" | "immediate", work: () => void): Promise<void>;
  stop(): Promise<void>;
}>;
