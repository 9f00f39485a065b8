import type { Services } from "./services.ts";

// Next bundles this module again for its pages and routes, so the one set of services is kept on the global object.
const key = Symbol.for("countersign.services");

export function publishServices(services: Services): void {
  Reflect.set(globalThis, key, services);
}

export function services(): Services {
  const running: Services | undefined = Reflect.get(globalThis, key);
  if (!running) throw new Error("Countersign's pages need its own server: run `npm start`, not `next start`.");
  return running;
}
