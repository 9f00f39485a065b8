import { runNode } from "../node.ts";
import { readSettings } from "../settings.ts";

export const run = () => runNode(readSettings(process.env), { role: "server" });
