import { type Context, type ContextOptions, createContext } from "./context.ts";
import { maintain } from "./database/embedded.ts";
import { type Database, openDatabase } from "./database/open.ts";
import { createFirstAdmin, needsSetup, setupToken } from "./directory/setup.ts";
import { forgetOldFailures } from "./directory/sign-in-limit.ts";
import { serve } from "./http.ts";
import { log } from "./log.ts";
import { Courier } from "./notifications/courier.ts";
import { forgetOldNotifications } from "./notifications/retention.ts";
import { loadPlugins } from "./plugins.ts";
import { forgetOldReceipts } from "./receipts.ts";
import { forgetUnusedUploads } from "./requests/uploads.ts";
import { type Settings, secretOf } from "./settings.ts";
import { fullSite, workerSite } from "./site.ts";
import { shareWakeups } from "./wakeups.ts";

const housekeepingMs = 5 * 60_000;
const shutdownMs = 30_000;

const titles = { server: "Countersign", demo: "Countersign's demo", worker: "Countersign's worker" };

export interface NodeOptions {
  role: keyof typeof titles;
  /** Fills the database before anything else uses it. */
  seed?(options: ContextOptions): Promise<void>;
}

/** Runs until it is told to stop, and answers with the exit code. */
export async function runNode(settings: Settings, { role, seed }: NodeOptions): Promise<number> {
  const plugins = await loadPlugins(settings.plugins);
  const database = await openDatabase(settings);
  const secret = await secretOf(settings);
  await seed?.({ database, secret });
  const { adminPassword: password, timeZone, openEngineRest, publicUrl, oidc } = settings;
  const context = createContext({
    database,
    secret,
    plugins,
    demo: role === "demo",
    timeZone,
    openEngineRest,
    publicUrl,
    oidc,
    mail: settings.mail,
    allowedHosts: settings.allowedHosts,
    dataSources: settings.dataSources,
    secrets: settings.secrets,
  });
  if (password && (await needsSetup(context)))
    await createFirstAdmin(context, { id: "admin", name: "Admin", password });
  await context.live.listen();
  if (!database.embedded) await shareWakeups(database.sql, context.wakeups);
  const serving = await serve(role === "worker" ? workerSite(context) : await fullSite(context, settings), settings);
  const worker = settings.worker && context.engine.startWorker(settings.worker);
  const courier = settings.worker && new Courier(context, { url: serving.url, leaseMs: settings.worker.leaseMs });
  courier?.start();
  const housekeeping = setInterval(() => keepHouse(context, database), housekeepingMs);

  // The listeners stay, because npm passes on a Ctrl-C that the terminal has already sent.
  const told = new Promise((stop) => process.on("SIGINT", stop).on("SIGTERM", stop));
  console.log(
    `${titles[role]} is running at ${serving.url}${role === "worker" ? "" : await hints(context, serving.url)}`,
  );

  await told;
  setTimeout(() => process.exit(1), shutdownMs);
  clearInterval(housekeeping);
  context.live.close();
  context.wakeups.close();
  await Promise.all([serving.close(), worker?.stop(), courier?.stop()]);
  await context.jobs.follower.idle();
  await database.close();
  return 0;
}

async function hints(context: Context, url: string): Promise<string> {
  const open = context.openEngineRest
    ? "\n/engine-rest is open: any program on this machine can call it with no credentials."
    : "";
  const link = (await needsSetup(context))
    ? `\nCreate the first admin at ${url}/setup?token=${setupToken(context)}`
    : "";
  return open + link;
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
