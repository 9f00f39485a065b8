import { expect } from "vitest";
import { basic, useApi } from "../../support/api.js";

/** `useApi`, with short ways to say what the directory's tests say most. */
export function useDirectory(database, people, options) {
  const api = useApi(database, people, options);
  return Object.assign(api, {
    /** As the admin, and it must succeed. */
    async ok(method, path, body) {
      const answer = await api.call("admin", method, path, body);
      expect(answer.status, answer.body.detail).toBeLessThan(300);
      return answer.body;
    },
    user: (id) => api.ok("GET", `/users/${encodeURIComponent(id)}`),
    tryPassword: (id, secret) => api.get(undefined, "/me", { authorization: basic(id, secret) }),
  });
}
