import type { Policy } from "./policy.ts";
import type { ShareSettings } from "./share.ts";

/** What the product may assume of a policy. They are no part of the plugin API. */
export interface Capabilities<Settings = unknown> {
  /** Every seat must approve, so a seat that is added cannot help a vote through. */
  unanimous?: boolean;
  /** The step is over at its first vote, so it can neither hear everyone nor have a veto. */
  firstVoteDecides?: boolean;
  /** It counts each seat by its weight. */
  weighs?: boolean;
  /** The share that must approve. */
  share?(settings: Settings): ShareSettings;
  /** Whether, with one voter, it says no more than "they must approve". The builder asks with unfinished settings. */
  isPlainForOne?(settings: Partial<Settings>): boolean;
}

export interface BuiltInPolicy<Settings = unknown> extends Policy<Settings> {
  capabilities: Capabilities<Settings>;
}
