import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { atEnd } from "./clean-up.ts";

/** Something optional that this machine does not have, or could not download. */
export class Unavailable extends Error {}

const keptOutput = 8000;

function launch(command: string, args: string[], options?: SpawnOptions) {
  const child: ChildProcess = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (chunk) => {
      output = (output + chunk).slice(-keptOutput);
    });
  }
  const ended = once(child, "close").then(([code]) => code as number | null);
  atEnd(async () => child.pid && child.kill() && ended);
  return { child, ended, output: () => output };
}

/** Answers with the end of what it printed. */
export async function runToEnd(command: string, args: string[], options?: SpawnOptions): Promise<string> {
  const { ended, output } = launch(command, args, options);
  if ((await ended) !== 0) throw new Error(`${command} failed:\n${output()}`);
  return output();
}

/** For a server that prints "… is running at URL". Nothing of the developer's own settings reaches it. */
export async function startServer(command: string, args: string[], env: Record<string, string>) {
  const { child, ended, output } = launch(command, args, { env: { PATH: process.env.PATH, ...env } as never });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout?.on("data", () => {
      const [, found] = /is running at (http:\/\/127\.0\.0\.1:\d+)\n/.exec(output()) ?? [];
      if (found) resolve(found);
    });
    ended.then(() => reject(new Error(`${command} ended:\n${output()}`)), reject);
  });
  return { url, pid: Number(child.pid) };
}

export async function temporaryFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "countersign-bench-"));
  atEnd(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
