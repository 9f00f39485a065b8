// What can be told of a script from its text.

const javaScript = /^(javascript|js|ecmascript|nashorn|graal\.js)$/i;
const bpmnError = /\borg\.(flowable|activiti|camunda\.bpm)\.engine\.delegate\.BpmnError\b/g;
/** Java's packages, and the helpers that the peers give to their scripts. */
const needsJava =
  /(?<![\w.$'"/@])((Java|Packages|javax?|(com|org)\.\w+)\.\w|(importClass|importPackage|load|S|JSON|XML)\s*\(|JavaImporter\b)/;

/** Whether the sandbox can run it as it is written. Any other script is host code, for an admin to bind. */
export function isPlainJavaScript(language: string | undefined, source = ""): boolean {
  return javaScript.test(language ?? "") && source !== "" && !needsJava.test(source.replace(bpmnError, ""));
}

export interface Script {
  source: string;
  /** Flowable's `autoStoreVariables`. */
  storesGlobals?: boolean;
  /** The variable that a listener's last value is kept in. */
  resultVariable?: string;
}

const setByCall = /\.set(?:Transient)?Variable(?:Local)?\(\s*(["'`])(?<name>[^"'`\n]+)\1/g;
const assigned = /(?<![\p{L}\d_$.]|\b(?:let|const) )(?<name>[\p{L}_$][\p{L}\d_$]*) *=(?![=>])/gu;

/** Those that it names outright, so that no inferred form asks a person for them. */
export function namesSetByScript({ source, storesGlobals, resultVariable }: Script): string[] {
  const matches = [...source.matchAll(setByCall), ...(storesGlobals ? source.matchAll(assigned) : [])];
  return [...matches.map(({ groups }) => `${groups?.name}`), ...(resultVariable ? [resultVariable] : [])];
}

/** Listed for users in docs/plugins.md. */
export const scriptLimits = {
  sourceLength: 100_000,
  /** For a script that is given no other. */
  timeoutMs: 5000,
  /** Shorter, because it runs with its request locked. */
  listenerTimeoutMs: 2000,
  memoryBytes: 64 * 1024 * 1024,
  stackBytes: 256 * 1024,
  /** Characters of the variables that a script is given, as JSON. */
  input: 8_000_000,
  /** Characters of all that it gives back. */
  output: 1_000_000,
  /** Flows that one script may start. */
  starts: 100,
  /** Scripts that one process runs at once. Others wait for their turn, which does not count as their time. */
  threads: 4,
  /** Listeners, besides those. */
  listenerThreads: 2,
} as const;

const readsByComputedName =
  /getVariables|getVariable\w*\((?!\s*(["'])[^"'\n]*\1\s*\))|\b(this|globalThis|eval|Function)\b/;

/** Any word or quoted text in it may be the name of a variable. Undefined where it may read any. */
export function variablesReadByScript(source: string): string[] | undefined {
  if (readsByComputedName.test(source)) return undefined;
  const words = source.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
  const quoted = source.match(/(?<=["'])[^"'\n]+(?=["'])/g) ?? [];
  return [...new Set([...words, ...quoted])];
}
