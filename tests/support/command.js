import { once } from "node:events";
import { text } from "node:stream/consumers";
import { dataFolder, fromCheckout } from "./app.js";

/** Runs the built `countersign` to its end, with none of the developer's own settings. */
export async function countersign(args, settings = {}, { input = "", launch = fromCheckout } = {}) {
  const env = { PATH: process.env.PATH, COUNTERSIGN_DATA_DIR: dataFolder(), ...settings };
  const child = launch(args, env);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}
