import type { Command } from "./command.ts";
import { commands } from "./commands.ts";

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

const withOperand = (name: string, operand?: string) => (operand ? `${name} ${operand}` : name);

export function overview(): string {
  return [
    "Usage: countersign <command> [options]",
    table(Object.entries(commands).map(([name, { operand, summary }]) => [withOperand(name, operand), summary])),
    table([
      ["-h, --help", "Show this, or after a command its own help"],
      ["-v, --version", "Show the version"],
    ]),
    "Settings are environment variables, such as PORT, DATABASE_URL and COUNTERSIGN_DATA_DIR.\n" +
      "The exit code is 0 for success, 1 for a failure, and 2 for a wrong command line.",
  ].join("\n\n");
}

export function helpOf(name: string, { operand, summary, notes, options = {} }: Command): string {
  const rows = Object.entries(options).map(([option, { value, summary }]): [string, string] => [
    withOperand(`--${option}`, value),
    summary,
  ]);
  const usage = `Usage: countersign ${withOperand(name, operand)}${rows.length ? " [options]" : ""}`;
  return [usage, `${summary}.`, rows.length && table(rows), notes].filter(Boolean).join("\n\n");
}
