import { join } from "node:path";
import { readSettings, type Settings } from "../../platform/settings.ts";
import { machineTimeZone } from "../../sign-in/time-zone.ts";
import { openDemo } from "../demo/seed.ts";
import { runNode } from "../node.ts";
import { type Invocation, UsageError } from "./command.ts";

export function run({ options: { lang = "en" } }: Invocation): Promise<number> {
  if (lang !== "en" && lang !== "zh-CN") throw new UsageError(`--lang is en or zh-CN, not ${lang}.`);
  const given = readSettings(process.env);
  // The demo lets anyone in, so it never touches real data and never leaves this machine.
  const settings: Settings = {
    port: given.port,
    host: "127.0.0.1",
    dataDir: join(given.dataDir, `demo-${lang}`),
    plugins: given.plugins,
    worker: given.worker,
    timeZone: given.timeZone ?? machineTimeZone(),
    openEngineRest: given.openEngineRest,
    allowedHosts: given.allowedHosts,
  };
  return runNode(settings, { role: "demo", prepare: (options) => openDemo(options, settings.dataDir, lang) });
}
