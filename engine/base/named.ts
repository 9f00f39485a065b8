/** A person or group as pages show it. A model can name someone who has no account: they are not `known`. */
export interface Named {
  id: string;
  name: string;
  known: boolean;
  /** A program is no person, so it is not `known` either. Pages have their own words for the anonymous one. */
  program?: "service" | "anonymous";
  /** Keeps their name, but can be given nothing, and so is not `known`. */
  deactivated?: true;
}

export type Namer = (id: string) => Named;
