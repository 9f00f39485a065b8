import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../base/refusal.ts";
import { isDmn, readSideFile, type SideFile } from "../compile/read/side-files.ts";
import type { Bindings, HostCode } from "../model/bindings.ts";
import { type Finding, warning } from "../model/finding.ts";
import type { ProcessModel } from "../model/graph.ts";
import { boundVersions } from "../store/definitions.ts";
import { newestSideFiles, type Resource } from "../store/deployments.ts";
import type { Dependencies } from "./dependencies.ts";

// A binding stands in for code as it was when someone read it. A new version inherits it only while that code is the same.

export interface Inheritance {
  /** By process key. */
  bindings: Map<string, Bindings>;
  /** By process key, a finding for each binding that has ended. */
  ended: Map<string, Finding[]>;
}

interface Heirs {
  tenant: string;
  /** Read with no bindings. */
  models: ProcessModel[];
  /** The files that come with them. */
  others: Resource[];
  /** The version to inherit from, if not the newest. */
  bindingsFrom?: number;
}

export async function inheritanceOf(
  dependencies: Dependencies,
  { tenant, models, others, bindingsFrom }: Heirs,
): Promise<Inheritance> {
  const { sql, repository } = dependencies;
  const inheritance: Inheritance = { bindings: new Map(), ended: new Map() };
  const keys = models.filter(({ hostCode }) => hostCode.length).map(({ id }) => id);
  const versions =
    keys.length || others.length ? await boundVersions(sql, tenant, others.length ? null : keys, bindingsFrom) : [];
  if (!versions.length) return inheritance;
  const { changed, added } = await compareFiles(dependencies, tenant, others);

  for (const { key, definitionId, bindings } of versions) {
    const next = models.find(({ id }) => id === key);
    if (!next && !changed.length) continue;
    const { hostCode } = (await repository.compiled(definitionId)).model;
    const bound = hostCode.filter(({ name }) => bindings.has(name));
    if (!next) {
      for (const code of bound) refuseIfOutdated(key, code, changed);
      continue;
    }
    const findings = bound.flatMap((code) => {
      const now = next.hostCode.find(({ name }) => name === code.name);
      if (!now || !(hasChanged(code, now) || [...changed, ...added].some((file) => runsFile(now, file)))) return [];
      bindings.delete(code.name);
      const message = `What ${code.name} stands for has changed, so its binding has ended. Bind it again on the process's page.`;
      return warning(next.nodes.get(now.uses[0]?.elementId ?? "") ?? next, "binding-ended", message, code.name);
    });
    inheritance.bindings.set(key, bindings);
    inheritance.ended.set(key, findings);
  }
  return inheritance;
}

/** A class is the same code at a new step, unless it is set up in a new way there. A plugin is handed those fields itself. */
function hasChanged(before: HostCode, now: HostCode): boolean {
  const isClass = !before.name.includes(":") && before.uses.every(({ source }) => !source);
  if (isClass && before.binding?.kind === "plugin") return false;
  return now.uses.some(({ elementId, original }) => {
    const there = before.uses.filter((use) => use.elementId === elementId);
    return !(there.length ? there : before.uses).some((use) => isDeepStrictEqual(use.original, original));
  });
}

const baseName = (path: string) => path.split(/[/\\]/).at(-1);

/** A rule task whose decision is an expression, or that names Drools' rules, may run any file of that kind. */
function runsFile({ name, uses }: HostCode, file: SideFile): boolean {
  const words = uses.flatMap(({ original = [] }) => original);
  if (words.some((word) => baseName(word) === baseName(file.name))) return true;
  if (!/^(rules|dmn):/.test(name)) return false;
  const isAny = words.some(
    (word, index) => /^decisionRef$|^expression$/.test(words[index - 1] ?? "") && /[$#]\{/.test(word),
  );
  if (isDmn(file.name)) return isAny || file.decisions.some((id) => words.includes(id));
  return file.name.endsWith(".drl") && !words.includes("decisionRef");
}

/** With no new version of the process, its binding would go on deciding in place of the new file. */
function refuseIfOutdated(key: string, code: HostCode, changed: SideFile[]): void {
  const file = changed.find((each) => runsFile(code, each));
  if (!file) return;
  throw new Refusal(
    "invalid-input",
    `"${file.name}" has changed, and in the process "${key}" the binding of ${code.name} stands in for it. Deploy it together with that process, or take the binding away first.`,
  );
}

/** A decision is known by its id, in a file of any name. Any other file is known by its name. */
async function compareFiles({ sql }: Dependencies, tenant: string, others: Resource[]) {
  const [changed, added]: [SideFile[], SideFile[]] = [[], []];
  const names = others.map(({ name }) => name);
  const earlier = names.length ? await newestSideFiles(sql, tenant, names, { withDmn: names.some(isDmn) }) : [];
  const stored = earlier.map(readSideFile);
  for (const file of others.map(readSideFile)) {
    const before = stored.find(({ name, decisions }) =>
      file.decisions.length ? decisions.some((id) => file.decisions.includes(id)) : name === file.name,
    );
    if (!before) added.push(file);
    else if (before.meaning !== file.meaning) changed.push(file);
  }
  return { changed, added };
}
