import { existsSync } from "node:fs";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Sql } from "postgres";
import { packageRoot } from "../../../engine/host.ts";
import { startOrderService } from "./order-service.ts";
import { threadedDatabase } from "./threaded-database.ts";

export type Outside = Awaited<ReturnType<typeof openOutside>>;

/** The sample company's other systems: its finance database and its ordering service. `own` is the demo's database. */
export async function openOutside(folder: string, own: Sql, { isNew }: { isNew: boolean }) {
  const files = join(folder, "finance");
  // The published models name the service's port, so it is kept. It is written last, and so also marks a whole set-up.
  const portFile = join(folder, "order-service-port");
  if (isNew) await rm(portFile, { force: true });
  const keptPort = existsSync(portFile) ? Number(await readFile(portFile, "utf8")) : undefined;
  const finance = threadedDatabase(files);
  if (!keptPort) {
    // Copying an idle database takes a fraction of the time that making one does.
    await own.unsafe("checkpoint").simple();
    await rm(files, { recursive: true, force: true });
    await cp(join(folder, "database"), files, { recursive: true });
    const tables = await readFile(join(packageRoot, "examples", "finance.sql"), "utf8");
    await finance.unsafe(`drop schema public cascade; create schema public; ${tables}`).simple();
  }
  const service = await startOrderService(keptPort ?? 0).catch((error) => {
    if (error.code !== "EADDRINUSE") throw error;
    console.warn(`Port ${keptPort} is in use, so the sample ordering service is down.`);
  });
  if (!keptPort && service) await writeFile(portFile, String(service.port));
  return {
    dataSources: { finance },
    /** Empty if something else has the service's port, which must not get its calls. */
    allowedHosts: service ? [`127.0.0.1:${service.port}`] : [],
    hint: service ? `\nIts sample ordering service is at http://127.0.0.1:${service.port}` : "",
    async close() {
      service?.close();
      await finance.end({ timeout: 5 });
    },
  };
}
