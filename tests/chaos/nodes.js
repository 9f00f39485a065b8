import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startApp } from "../support/app.js";
import { silentProxy } from "../support/silent-proxy.js";
import { productFlags } from "../support/v8-flags.js";

const launch = (args, env) =>
  spawn(process.execPath, [...productFlags, "--max-old-space-size=512", "bin/countersign.mjs", ...args], { env });

const mostFailedStarts = 100;

/** A node under a supervisor, which starts it again whenever it dies, and kills it when a job never ends. */
export class Node {
  /** Its present process, and the proxy between that and PostgreSQL. Neither answers while it is down. */
  app;
  proxy;
  /** When its last process ended. */
  diedAt = 0;
  #up;
  #isStopping = false;

  /** `settings` is asked at each start. `onDeath` hears of each request whose job is about to kill it. */
  constructor(settings, onDeath) {
    this.settings = settings;
    this.onDeath = onDeath;
    this.#up = this.#start();
  }

  up = () => this.#up;
  call = (...args) => this.app.call(...args);

  async kill() {
    await (await this.up()).stop("SIGKILL");
    await this.up();
  }

  async stop() {
    this.#isStopping = true;
    await (await this.up().catch(() => {}))?.stop("SIGKILL");
  }

  async #start() {
    for (let failures = 0; ; failures++) {
      const { DATABASE_URL, ...settings } = this.settings();
      const proxy = DATABASE_URL && (await silentProxy(DATABASE_URL));
      const watched = (args, env) => this.#watch(launch(args, env));
      try {
        const app = await startApp({ ...settings, DATABASE_URL: proxy?.url }, ["start"], watched);
        app.child.prependOnceListener("close", () => {
          this.diedAt = Date.now();
          void proxy?.close();
          if (!this.#isStopping) this.#up = this.#start();
        });
        return Object.assign(this, { app, proxy }).app;
      } catch (error) {
        // The database is down, or a job has killed it as it started.
        await proxy?.close();
        if (failures === mostFailedStarts || this.#isStopping) throw error;
        await sleep(200);
      }
    }
  }

  #watch(child) {
    child.stdout.on("data", (chunk) => {
      for (const [, trap, requestId] of String(chunk).matchAll(/^dying of (\w+) in (\S+)$/gm)) {
        this.onDeath(requestId);
        if (trap === "loop") void Promise.race([sleep(300), once(child, "close")]).then(() => child.kill("SIGKILL"));
      }
    });
    return child;
  }
}
