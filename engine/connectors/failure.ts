/** What a component, a commit or a time limit ends in. It is data, so that a later command can act on it. */
export interface Failure {
  /** What an error boundary event catches it by. */
  code: string;
  message: string;
  /** `thrown` is a BPMN error that the model asked for. Nothing catches one that is `fatal`. One that is `permanent` is not retried. */
  kind?: "thrown" | "fatal" | "permanent";
}

/** Its message never holds a secret or anything of a data source's address. */
export class ComponentFailure extends Error {
  readonly failure: Failure;

  constructor(code: string, message: string, kind?: Failure["kind"]) {
    super(message);
    this.failure = { code, message, kind };
  }
}

/** A library's own message can quote an address or a password, so only its code is passed on. */
export function codeOf(error: unknown): string {
  const { code, cause } = Object(error) as { code?: unknown; cause?: unknown };
  if (typeof code === "string" && /^\w+$/.test(code)) return code;
  return cause ? codeOf(cause) : "no reason given";
}

const causes: [RegExp, string][] = [
  [/^(UND_ERR_SOCKET|ECONNRESET|EPIPE)$/, "it closed the connection"],
  [/^ECONNREFUSED$/, "nothing listens at that address"],
  [/^(ENOTFOUND|EAI_AGAIN)$/, "its name was not found"],
  [/TIMEOUT$|^ETIMEDOUT$|UNREACH$/, "it could not be reached in time"],
  [/CERT|^UNABLE_TO_VERIFY/, "its certificate is not trusted"],
];

/** The same in plain words where there are any, with the code to search for. */
export function causeOf(error: unknown): string {
  const code = codeOf(error);
  const words = causes.find(([pattern]) => pattern.test(code))?.[1];
  return words ? `${words}: ${code}` : code;
}
