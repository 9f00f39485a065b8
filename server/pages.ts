import type { RequestListener } from "node:http";
import { packageRoot } from "../engine/store/migrate.ts";
import { log } from "./log.ts";

async function load() {
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot });
  await app.prepare();
  return { app, handle: app.getRequestHandler() };
}

/** Next is loaded for the first page, so a node that serves only the APIs never spends the memory. */
export function lazyPages(): { answer: RequestListener; close(): Promise<void> } {
  let loading: ReturnType<typeof load> | undefined;
  return {
    answer(request, response) {
      loading ??= load();
      loading.then(
        ({ handle }) => handle(request, response),
        (err) => {
          loading = undefined;
          log.error({ err }, "The pages could not be loaded");
          response.writeHead(500).end("The pages could not be loaded. The server's log has the cause.");
        },
      );
    },
    close: async () => loading?.then(({ app }) => app.close()),
  };
}
