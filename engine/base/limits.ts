/** Listed for users in docs/operations.md. */
export const limits = {
  modelBytes: 5 * 1024 * 1024,
  xmlDepth: 100,
  idLength: 255,
  expressionLength: 4000,
  expressionDepth: 100,
  /** Names, values and signs in one `${...}`. A chain such as `a+b+c` is as deep to evaluate as it is long. */
  expressionSymbols: 600,
  /** Characters of a text that an expression puts together. */
  expressionText: 1_000_000,
  jsonDepth: 50,
  numberDigits: 100,
  /** Of one scope. These two bound what callers send, so that the engine's own variables never hold a request up. */
  variables: 20_000,
  /** Of all of a request's variables, which every command loads. */
  variableCharacters: 20_000_000,
  lines: 200,
  filesInField: 20,
  fileBytes: 10 * 1024 * 1024,
  /** Seats of one step, or instances of one multi-instance activity. */
  instances: 10_000,
  movesPerCommand: 100_000,
  /** Processes that call processes. */
  callDepth: 50,
  /** Paths of one request at one time, over any number of commands. */
  tokens: 50_000,
  /** Requests that signal requests, one after another. */
  signalHops: 12,
  remindEveryMs: 3_600_000,
  /** Of one message that is sent to all. */
  receivers: 10_000,
} as const;
