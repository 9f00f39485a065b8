import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../engine/refusal.ts";
import { type Context, createContext } from "./context.ts";
import { maintain } from "./database/embedded.ts";
import { type Database, openDatabase } from "./database/open.ts";
import { demoLanguage, seedDemo } from "./demo/seed.ts";
import { createFirstAdmin, needsSetup, setupToken } from "./directory/setup.ts";
import { forgetOldFailures } from "./directory/sign-in-limit.ts";
import { serve } from "./http.ts";
import { log } from "./log.ts";
import { Courier } from "./notifications/courier.ts";
import { forgetOldNotifications } from "./notifications/retention.ts";
import { loadPlugins } from "./plugins.ts";
import { forgetOldReceipts } from "./receipts.ts";
import { forgetUnusedUploads } from "./requests/uploads.ts";
import { readSettings, type Settings, secretOf } from "./settings.ts";
import { shareWakeups } from "./wakeups.ts";

const housekeepingMs = 5 * 60_000;
const shutdownMs = 30_000;

async function main(): Promise<void> {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { lang: { type: "string" } } });
  const language = positionals[0] === "demo" ? demoLanguage(values.lang) : undefined;
  const given = readSettings(process.env);
  // The demo lets anyone in, so it never touches real data and never leaves this machine.
  const settings: Settings = language
    ? {
        port: given.port,
        host: "127.0.0.1",
        dataDir: join(given.dataDir, `demo-${language}`),
        plugins: given.plugins,
        worker: given.worker,
        timeZone: given.timeZone,
        openEngineRest: given.openEngineRest,
        allowedHosts: given.allowedHosts,
      }
    : given;

  const plugins = await loadPlugins(settings.plugins);
  const database = await openDatabase(settings);
  const secret = await secretOf(settings);
  if (language) await seedDemo({ database, secret }, settings.dataDir, language);
  const { adminPassword: password, timeZone, openEngineRest, publicUrl, oidc } = settings;
  const context = createContext({
    database,
    secret,
    plugins,
    demo: Boolean(language),
    timeZone,
    openEngineRest,
    publicUrl,
    oidc,
    mail: settings.mail,
    allowedHosts: settings.allowedHosts,
  });
  if (password && (await needsSetup(context)))
    await createFirstAdmin(context, { id: "admin", name: "Admin", password });
  await context.live.listen();
  if (!database.embedded) await shareWakeups(database.sql, context.wakeups);
  const serving = await serve(context, settings);
  const worker = settings.worker && context.engine.startWorker(settings.worker);
  const courier = settings.worker && new Courier(context, { url: serving.url, leaseMs: settings.worker.leaseMs });
  courier?.start();
  const housekeeping = setInterval(() => keepHouse(context, database), housekeepingMs);

  let stopping: Promise<void> | undefined;
  const stop = async () => {
    setTimeout(() => process.exit(1), shutdownMs);
    clearInterval(housekeeping);
    context.live.close();
    context.wakeups.close();
    await Promise.all([serving.close(), worker?.stop(), courier?.stop()]);
    await database.close();
    process.exit(0);
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => (stopping ??= stop()));

  const link = (await needsSetup(context))
    ? `\nCreate the first admin at ${serving.url}/setup?token=${setupToken(context)}`
    : "";
  const open = openEngineRest
    ? "\n/engine-rest is open: any program on this machine can call it with no credentials."
    : "";
  console.log(`Countersign${language ? "'s demo" : ""} is running at ${serving.url}${open}${link}`);
}

async function keepHouse(context: Context, database: Database): Promise<void> {
  try {
    await forgetOldReceipts(context);
    await forgetOldFailures(context);
    await forgetUnusedUploads(context);
    await forgetOldNotifications(context);
    if (database.embedded) await maintain(database.sql);
  } catch (err) {
    log.warn({ err }, "Housekeeping failed; it will be tried again");
  }
}

main().catch((error) => {
  console.error(`Countersign cannot start. ${messageOf(error)}`);
  process.exit(1);
});
