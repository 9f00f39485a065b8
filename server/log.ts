import pino from "pino";

/** An error is logged by its message and stack alone: a database error also carries its query's values. */
export const log = pino({
  serializers: {
    err: (error) => ({ message: error?.message ?? String(error), code: error?.code, stack: error?.stack }),
  },
});
