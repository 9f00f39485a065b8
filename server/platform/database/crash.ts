import type { PGlite } from "@electric-sql/pglite";

/** The exit status by which PGlite's PostgreSQL reports an ordinary error of a query. */
const queryFailed = 100;

/**
 * Where a server would crash, as when its log finds the disk full, PGlite swallows the crash and runs the dead backend
 * again without end. This makes that query throw, and every later one, so that nothing more is written.
 */
export function stopAtCrash(database: PGlite, crashed: () => void): void {
  const backend = database.Module;
  const { _PostgresMainLoopOnce: step } = backend;
  backend._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      const { status = queryFailed } = Object(error);
      if (status === queryFailed && !(error instanceof WebAssembly.RuntimeError)) throw error;
      // The only call whose exception leaves PGlite's loop is the one that follows an ordinary error.
      const leave = { status: queryFailed };
      backend._PostgresMainLoopOnce = () => {
        throw leave;
      };
      backend._PostgresMainLongJmp = () => {
        throw Object.assign(new Error("The embedded database has stopped."), { code: "CONNECTION_CLOSED" });
      };
      crashed();
      throw leave;
    }
  };
}
