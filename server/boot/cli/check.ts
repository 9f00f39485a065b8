import { readFile } from "node:fs/promises";
import { readDefinitions } from "../../../engine/compile/read/definitions.ts";
import type { Finding } from "../../../engine/model/finding.ts";
import { Registry } from "../../../engine/model/plugins.ts";
import { loadPlugins, pluginPaths } from "../../platform/plugins.ts";
import type { Invocation } from "./command.ts";
import { fileProblem } from "./files.ts";

interface Report {
  file: string;
  /** Why it could not be read at all. */
  error?: string;
  findings: Finding[];
  unbound: string[];
}

export async function run({ operands, options }: Invocation): Promise<number> {
  const registry = new Registry(await loadPlugins(pluginPaths(process.env.COUNTERSIGN_PLUGINS)));
  const reports: Report[] = [];
  for (const file of operands) {
    const report = await reportOn(file, registry);
    reports.push(report);
    if (!options.json) console.log(linesOf(report).join("\n"));
  }
  if (options.json) console.log(JSON.stringify(reports, null, 2));
  const fails = ({ error, findings }: Report) =>
    error || findings.some(({ severity }) => severity === "error" || options.strict);
  return reports.some(fails) ? 1 : 0;
}

async function reportOn(file: string, registry: Registry): Promise<Report> {
  try {
    const { processes, findings } = readDefinitions(await readFile(file), registry);
    return { file, findings, unbound: [...new Set(processes.flatMap(({ model }) => model.unbound))] };
  } catch (error) {
    return { file, error: fileProblem(error), findings: [], unbound: [] };
  }
}

function linesOf({ file, error, findings, unbound }: Report): string[] {
  if (error) return [`${file}: error: ${error}`];
  const lines = findings.map(({ severity, message, rule }) => `${file}: ${severity}: ${message} [${rule}]`);
  if (unbound.length) lines.push(`${file}: note: These need a binding or a plugin: ${unbound.join(", ")}`);
  return lines.length ? lines : [`${file}: no findings`];
}
