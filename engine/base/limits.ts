/** Listed for users in docs/operations.md. */
export const limits = {
  modelBytes: 5 * 1024 * 1024,
  xmlDepth: 100,
  /** Each takes about a kilobyte while its file is read. A drawn model of `modelBytes` has fewer. */
  xmlElements: 100_000,
  xmlAttributes: 250_000,
  /** Declarations of namespaces among them. */
  attributesOfElement: 500,
  /** These three are of all the files that are published together. A node takes about 3 kB, and a symbol 300 bytes. */
  modelNodes: 20_000,
  modelSymbols: 250_000,
  /** Of inferring forms and checking, as `spendEffort` counts. It comes to a few seconds. */
  analysisEffort: 30_000_000,
  idLength: 255,
  expressionLength: 4000,
  expressionDepth: 100,
  /** Names, values and signs in one `${...}`. A chain such as `a+b+c` is as deep to evaluate as it is long. */
  expressionSymbols: 600,
  /** Characters of a text that an expression puts together. */
  expressionText: 1_000_000,
  jsonDepth: 50,
  /** Items of all the lists and maps in one body, or in one of our extensions. Each can make a fault to report. */
  jsonItems: 250_000,
  numberDigits: 100,
  /** Of a number on its way through an expression. Every double has fewer. */
  workingDigits: 400,
  /** Of one scope. These two bound what callers send, so that the engine's own variables never hold a request up. */
  variables: 20_000,
  /** Of all of a request's variables, which every command loads. Sizes are as `sizeOf` counts. */
  variableSize: 20_000_000,
  /** The same, with those that the model makes. Also of one value, and of one result in an expression. */
  madeVariableSize: 40_000_000,
  /** What an item of a list or map counts as, beside its characters. An empty map is 2 of those, and 64 bytes of heap. */
  itemSize: 20,
  /** Of all that one command holds to write, and of all that its expressions and assignments go through. */
  commandSize: 50_000_000,
  commandWork: 500_000_000,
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
