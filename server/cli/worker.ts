import { runNode } from "../node.ts";
import { readSettings } from "../settings.ts";

export function run(): Promise<number> {
  // So that it can share its settings with web-only nodes.
  const settings = readSettings({ ...process.env, COUNTERSIGN_WORKER: "on" });
  if (settings.mail && !settings.publicUrl)
    throw new Error("COUNTERSIGN_URL: is needed for the links in mail, because a worker has no pages");
  return runNode(settings, { role: "worker" });
}
