import type { Viewer } from "./access.ts";
import type { Context } from "./context.ts";
import { inLane, type Lane } from "./lanes.ts";
import { inLanguage } from "./language.ts";
import type { Receipt } from "./receipts.ts";
import type { Download, Route } from "./route.ts";

/** Throws a refusal unless the viewer may use it at all. Checks on one request, process or person are the use case's. */
export type Right = (viewer: Viewer) => void;

/** After a server action, the page is either sent again as it now is, or left as the browser has it. */
export type ServerAction = "refreshes-page" | "keeps-page";

interface Declaration<Input, Output, Action> {
  right: Right;
  /** It parses its own input, because a server action's argument is whatever the browser sent. */
  run(context: Context, viewer: Viewer, input: Input, receipt?: Receipt<Output>): Output | Promise<Output>;
  /** Lets a signed-in browser call it. Without this, only code on the server can. */
  action?: Action;
  /** For one that can take long, and so must not take the connections that votes need. */
  lane?: Lane;
  /**
   * It gets processes as they are written, and not in the viewer's language, because it stores or compares their texts.
   * So does each that refreshes the page.
   */
  isAsWritten?: boolean;
}

/**
 * Something that a signed-in person or a program can ask for. Pages, the server action, `/api/v1` and its OpenAPI
 * document are all made from these declarations, which each feature keeps in its `use-cases.ts`.
 */
export class UseCase<Input = void, Output = void, Action extends ServerAction | undefined = undefined> {
  readonly action: Action | undefined;
  readonly routes: Route<Input, Output>[] = [];
  readonly downloads: Download<Input, Output>[] = [];
  readonly #declaration: Declaration<Input, Output, Action>;

  constructor(declaration: Declaration<Input, Output, Action>) {
    this.action = declaration.action;
    this.#declaration = declaration;
  }

  run(context: Context, viewer: Viewer, input: Input): Promise<Output> {
    return this.runLazily(context, viewer, () => input);
  }

  /** For an input that takes a lookup, which is not made for a viewer without the right. */
  async runLazily(
    context: Context,
    viewer: Viewer,
    input: () => Input | Promise<Input>,
    receipt?: Receipt<Output>,
  ): Promise<Output> {
    const { right, run, lane, isAsWritten = this.action === "refreshes-page" } = this.#declaration;
    right(viewer);
    const given = await input();
    const work = (context: Context) =>
      run(isAsWritten ? context : inLanguage(context, viewer.language), viewer, given, receipt);
    return lane ? inLane(context, lane, work) : work(context);
  }

  /** Adds calls of `/api/v1` that answer with JSON. */
  route<Body, Answer>(...routes: Route<Input, Output, Body, Answer>[]): this {
    this.routes.push(...routes);
    return this;
  }

  /** Adds calls of `/api/v1` that answer with a file. */
  download(...downloads: Download<Input, Output>[]): this {
    this.downloads.push(...downloads);
    return this;
  }
}

export type AnyUseCase = UseCase<unknown, unknown, ServerAction | undefined>;
