import { existingSecret } from "../../platform/secret.ts";
import { readSettings } from "../../platform/settings.ts";
import { runNode } from "../node.ts";

export async function run(): Promise<number> {
  // So that it can share its settings with web-only nodes.
  const settings = readSettings({ ...process.env, COUNTERSIGN_WORKER: "on" });
  if (settings.mail && !settings.publicUrl)
    throw new Error("COUNTERSIGN_URL: is needed for the links in mail, because a worker has no pages");
  // On a new database, one that it made up would shut the other nodes out.
  if (!(await existingSecret(settings)))
    throw new Error("COUNTERSIGN_SECRET: is needed, and must be that of the other nodes");
  return runNode(settings, { role: "worker" });
}
