import { readSettings } from "../../platform/settings.ts";

export async function run(): Promise<number> {
  const settings = readSettings(process.env);
  // Loading takes a second, which a wrong setting need not wait for.
  const { runNode } = await import("../node.ts");
  return runNode(settings, { role: "server" });
}
