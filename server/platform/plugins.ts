import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../engine/base/refusal.ts";
import type { Plugin } from "../../engine/model/plugins.ts";

export const pluginPaths = (list = ""): string[] =>
  list
    .split(",")
    .map((path) => path.trim())
    .filter(Boolean);

export function loadPlugins(paths: string[]): Promise<Plugin[]> {
  return Promise.all(
    paths.map(async (path) => {
      const module = await import(pathToFileURL(resolve(path)).href).catch((cause) => {
        throw new Error(`The plugin ${path} cannot be loaded: ${messageOf(cause)}`, { cause });
      });
      if (typeof module.default !== "function")
        throw new Error(`The plugin ${path} must export a function as its default.`);
      return module.default;
    }),
  );
}
