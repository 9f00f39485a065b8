import type { IncomingMessage, ServerResponse } from "node:http";
import { isIPv6, type Socket } from "node:net";
import { packageRoot } from "../../engine/host.ts";
import { log } from "../platform/log.ts";

/** Where this node reaches itself. */
export const ownOrigin = ({ localAddress = "", localPort }: Socket) =>
  `http://${isIPv6(localAddress) ? `[${localAddress}]` : localAddress}:${localPort}`;

async function load(socket: Socket) {
  // Next sends an action that the present page lacks, such as a draft's last save, to itself over HTTP. `next start` sets
  // this too. Without it, the call and its cookies would go to port 3000.
  process.env.__NEXT_PRIVATE_ORIGIN = ownOrigin(socket);
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot });
  await app.prepare();
  return { app, handle: app.getRequestHandler() };
}

/** Next is loaded for the first page, so a node that serves only the APIs never spends the memory. */
export function lazyPages() {
  let loading: ReturnType<typeof load> | undefined;
  return {
    answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
      loading ??= load(request.socket);
      return loading.then(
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
