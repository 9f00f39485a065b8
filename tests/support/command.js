import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { dataFolder } from "./app.js";

/** Runs the built `countersign` to its end, with none of the developer's own settings. */
export async function countersign(args, settings = {}, input = "") {
  const env = { PATH: process.env.PATH, COUNTERSIGN_DATA_DIR: dataFolder(), ...settings };
  const child = spawn(process.execPath, ["bin/countersign.mjs", ...args], { env });
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}
