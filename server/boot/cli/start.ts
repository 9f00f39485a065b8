import { readSettings } from "../../platform/settings.ts";
import { runNode } from "../node.ts";

export const run = () => runNode(readSettings(process.env), { role: "server" });
