export const directoryLimits = {
  importBytes: 5 * 2 ** 20,
  importPeople: 10_000,
  /** Empty ones included. */
  importRows: 100_000,
  groupsOfPerson: 500,
  /** In one tenant. Pages show the whole tree. */
  departments: 5000,
  departmentDepth: 20,
  wrongPasswords: 10,
  lockoutMinutes: 15,
  passwordLinkHours: 24,
};
