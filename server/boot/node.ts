import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../engine/base/refusal.ts";
import { watchProcess } from "../monitoring/metrics.ts";
import { reviewStranded } from "../monitoring/stranded.ts";
import { Courier } from "../notifications/courier.ts";
import { forgetOldNotifications } from "../notifications/list.ts";
import type { Context } from "../platform/context.ts";
import { maintain } from "../platform/database/embedded.ts";
import { type Database, openDatabase } from "../platform/database/open.ts";
import { analyzeGrown } from "../platform/database/statistics.ts";
import { log, logStrayOutput } from "../platform/log.ts";
import { loadPlugins } from "../platform/plugins.ts";
import { forgetOldReceipts } from "../platform/receipts.ts";
import type { Settings } from "../platform/settings.ts";
import { version } from "../platform/version.ts";
import { shareWakeups } from "../platform/wakeups.ts";
import { keepSweeping } from "../requests/lists/sweep.ts";
import { forgetUnusedUploads } from "../requests/uploads.ts";
import { claimSecret, watchSecret } from "../secret/claim.ts";
import { createFirstAdmin, needsSetup, setupToken } from "../sign-in/setup.ts";
import { forgetOldSignIns } from "../sign-in/sign-in.ts";
import { followTimeZone, settleTimeZone } from "../sign-in/time-zone.ts";
import { type ContextOptions, createContext } from "./context.ts";
import type { Outside } from "./demo/outside.ts";
import { serve } from "./http.ts";
import { fullSite, workerSite } from "./site.ts";

const housekeepingMs = 5 * 60_000;
const statisticsMs = 2000;
const clockCheckMs = 1000;
const shutdownMs = 30_000;

const titles = { server: "Countersign", demo: "Countersign's demo", worker: "Countersign's worker" };

export interface NodeOptions {
  role: keyof typeof titles;
  /** Fills the database before anything else uses it, and starts the systems that its processes call. */
  prepare?(options: ContextOptions): Promise<Outside>;
}

/** Runs until it is told to stop, and answers with the exit code. */
export async function runNode(settings: Settings, options: NodeOptions): Promise<number> {
  const node = await startNode(settings, options).catch((error) => {
    log.fatal({ reason: messageOf(error) }, "Could not start");
    throw error;
  });
  logStrayOutput();
  watchProcess();
  // The listeners stay, because npm passes on a Ctrl-C that the terminal has already sent.
  const told = new Promise((stop) => process.on("SIGINT", stop).on("SIGTERM", stop));
  const database = settings.databaseUrl ? "server" : "embedded";
  log.info({ version, role: options.role, address: node.address, database, jobs: Boolean(settings.worker) }, "Started");
  process.stdout.write(`${node.greeting}\n`);

  const signal = await Promise.race([told, node.failed.then((reason) => log.fatal(reason))]);
  if (signal) log.info({ signal }, "Stopping");
  const hasStopped = await Promise.race([node.stop().then(() => true), sleep(shutdownMs, false)]);
  if (hasStopped) log.info("Stopped");
  else log.error("Stopped with work in hand, which is taken up again at the next start or by another node");
  return hasStopped && signal ? 0 : 1;
}

async function startNode(settings: Settings, { role, prepare }: NodeOptions) {
  const plugins = await loadPlugins(settings.plugins);
  const database = await openDatabase(settings);
  const secret = await claimSecret(database.sql, settings);
  const outside = await prepare?.({ database, secret });
  const { adminPassword: password, timeZone, openEngineRest, publicUrl, oidc } = settings;
  const context = createContext({
    database,
    secret,
    plugins,
    demo: role === "demo",
    timeZone,
    fixedTimeZone: timeZone,
    openEngineRest,
    publicUrl,
    oidc,
    metricsToken: settings.metricsToken,
    mail: settings.mail,
    allowedHosts: [...(settings.allowedHosts ?? []), ...(outside?.allowedHosts ?? [])],
    dataSources: outside?.dataSources ?? settings.dataSources,
    secrets: settings.secrets,
    tenantsOf: settings.tenantsOf,
  });
  await context.clock.check?.();
  await settleTimeZone(context);
  if (password && (await needsSetup(context)))
    await createFirstAdmin(context, { id: "admin", name: "Admin", password });
  await context.live.listen();
  if (!database.embedded) await shareWakeups(database.sql, context.engine.wakeups);
  if (!database.embedded) void followTimeZone(context);
  const secretChange = new EventEmitter();
  const outdated = once(secretChange, "changed").then(
    () => "The database's secret was changed. Start this node again with the new one",
  );
  const crashed = database.crashed?.then(
    (cause) =>
      `The embedded database has stopped: ${cause}. Nothing that was answered is lost. Mend that, and start again`,
  );
  if (!database.embedded) await watchSecret(database.sql, secret, () => secretChange.emit("changed"));
  const serving = await serve(role === "worker" ? workerSite(context) : await fullSite(context, settings), settings);
  const url = publicUrl ?? serving.address;
  const worker = settings.worker && context.engine.startWorker(settings.worker);
  const courier = settings.worker && new Courier(context, { url, leaseMs: settings.worker.leaseMs });
  courier?.start();
  const stopping = new AbortController();
  const sweeping = keepSweeping(context, stopping.signal);
  const analyzing = keepStatistics(database, stopping.signal);
  const housekeeping = setInterval(() => keepHouse(context, database), housekeepingMs);
  const timekeeping = setInterval(() => keepTime(context), clockCheckMs);

  return {
    address: serving.address,
    /** Gives the reason, once the node cannot go on. */
    failed: Promise.race([outdated, crashed ?? outdated]),
    /** For a person, and so not a line of the log. */
    greeting: `${titles[role]} is running at ${role === "worker" ? serving.address : url + (await hints(context, url, outside))}`,
    async stop() {
      clearInterval(housekeeping);
      stopping.abort();
      clearInterval(timekeeping);
      context.live.close();
      context.engine.wakeups.close();
      await Promise.all([serving.close(), worker?.stop(), courier?.stop(), sweeping, analyzing]);
      await context.engine.jobs.follower.idle();
      await outside?.close();
      await database.close();
    },
  };
}

async function hints(context: Context, url: string, outside?: Outside): Promise<string> {
  const open = context.settings.openEngineRest
    ? "\n/engine-rest is open: any program on this machine can call it with no credentials."
    : "";
  const link = (await needsSetup(context))
    ? `\nCreate the first admin at ${url}/setup?token=${setupToken(context)}`
    : "";
  return open + link + (outside?.hint ?? "");
}

function keepTime({ clock }: Context): void {
  clock.check?.().catch((err) => log.warn({ err }, "The database's clock could not be read; it will be tried again"));
}

async function keepStatistics({ sql }: Database, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await analyzeGrown(sql).catch((err) => log.warn({ err }, "Tables could not be analysed; it will be tried again"));
    await sleep(statisticsMs, undefined, { signal }).catch(() => {});
  }
}

async function keepHouse(context: Context, database: Database): Promise<void> {
  try {
    await forgetOldReceipts(context);
    await forgetOldSignIns(context);
    await forgetUnusedUploads(context);
    await forgetOldNotifications(context);
    await reviewStranded(context);
    if (database.embedded) await maintain(database.sql);
  } catch (err) {
    log.warn({ err }, "Housekeeping failed; it will be tried again");
  }
}
