import { requireManager, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";

/** For the forms of components. */
export async function connectorNames({ connectors }: Context, viewer: Viewer) {
  requireManager(viewer);
  return connectors.names();
}
