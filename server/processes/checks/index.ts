import type { Finding } from "../../../engine/model/finding.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import type { Context } from "../../platform/context.ts";
import type { Starters } from "../access.ts";
import { type ConnectorSettings, connectorSettingsOf, findingsAboutConnectors } from "./connectors.ts";
import { type Directory, findingsAboutPeople } from "./people.ts";
import { findingsAboutRouteFields } from "./route-fields.ts";
import { findingsAboutScripts } from "./scripts.ts";

/** A compiled file: what the compiler found in it, and the processes that are to be checked further. */
export interface CompiledFile {
  findings: Finding[];
  models: ProcessModel[];
}

/** What a door can give the checks. The file and the sandbox are at hand everywhere. */
export interface Means {
  /** The command line has them only if it is run with them. */
  settings?: ConnectorSettings;
  /** The command line has none. */
  directory?: Directory;
}

type Found = Finding[] | Promise<Finding[]>;

/** A check is handed what it says that it needs, and nothing else. */
type Check =
  | { needs: "file"; find(file: CompiledFile): Found }
  | { needs: "sandbox"; find(model: ProcessModel): Found }
  | { needs: "settings"; find(model: ProcessModel, settings: ConnectorSettings): Found }
  | { needs: "directory"; find(model: ProcessModel, directory: Directory): Found };

/** Every check of a file, in the order that findings are listed. */
const checks: Check[] = [
  // Those of engine/compile/checks, which the library makes too. Only they find errors.
  { needs: "file", find: ({ findings }) => findings },
  { needs: "directory", find: findingsAboutRouteFields },
  { needs: "directory", find: findingsAboutPeople },
  { needs: "settings", find: findingsAboutConnectors },
  { needs: "sandbox", find: findingsAboutScripts },
];

/** Runs every check whose needs are met. */
export async function findingsIn(file: CompiledFile, means: Means): Promise<Finding[]> {
  const findings: Finding[][] = [];
  for (const check of checks) {
    if (check.needs === "file") findings.push(await check.find(file));
    else for (const model of file.models) findings.push(await run(check, model, means));
  }
  return findings.flat();
}

function run(check: Exclude<Check, { needs: "file" }>, model: ProcessModel, { settings, directory }: Means): Found {
  if (check.needs === "sandbox") return check.find(model);
  if (check.needs === "settings") return settings ? check.find(model, settings) : [];
  return directory ? check.find(model, directory) : [];
}

/** All that the checks need, as a server has it. */
export function meansOf(context: Context, tenant: string, startersOf: Directory["startersOf"]): Means {
  return {
    settings: connectorSettingsOf(context.engine.connectors, tenant),
    directory: { context, tenant, startersOf },
  };
}

/** A published version's findings as they are today, since people and settings change after it is published. */
export function findingsOfVersion(
  context: Context,
  { process, model, findings }: { process: Starters & { tenant: string }; model: ProcessModel; findings: Finding[] },
): Promise<Finding[]> {
  return findingsIn(
    { findings, models: [model] },
    meansOf(context, process.tenant, async () => process),
  );
}
