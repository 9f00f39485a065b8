/** On standard error, so that standard output is only the Markdown. */
export function progress(message: string): void {
  console.error(`[${String(Math.round(process.uptime())).padStart(3)} s] ${message}`);
}

export function table(head: string[], lines: string[][]): string {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...lines].map((line) => line[column]?.length ?? 0)));
  const written = (line: string[]) =>
    `| ${widths.map((width, column) => (line[column] ?? "").padEnd(width)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...lines].map(written).join("\n");
}

export const whole = (value: number) => Math.round(value).toLocaleString("en");
export const ms = (value: number) => `${value < 100 ? value.toFixed(value < 10 ? 2 : 1) : whole(value)} ms`;
