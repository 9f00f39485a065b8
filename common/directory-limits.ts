export const directoryLimits = {
  importBytes: 5 * 2 ** 20,
  importPeople: 10_000,
  /** Empty ones included. */
  importRows: 100_000,
  importColumns: 500,
  /** Of a workbook, over all its sheets. */
  importCells: 2_000_000,
  importUnpackedBytes: 64 * 2 ** 20,
  groupsOfPerson: 500,
  /** In one tenant. Pages show the whole tree. */
  departments: 5000,
  departmentDepth: 20,
  /** Within `lockoutMinutes`. One network's limit is below that from anywhere, so it cannot lock the others out. */
  wrongPasswords: {
    fromAddress: 10,
    fromNetwork: 20,
    fromAnywhere: 50,
    allNamesFromAddress: 100,
    allNamesFromNetwork: 500,
  },
  lockoutMinutes: 15,
  passwordLinkHours: 24,
  invitationDays: 7,
  resetLinkHours: 1,
  /** Mails to one person, and requests from one address and from one network. */
  resetsInAnHour: { person: 3, address: 20, network: 200 },
  /** For how long the admin who gave an account its first way in counts as able to use it. */
  setUpDays: 90,
  /** How long before their own request an admin's change to the directory counts as bearing on it. */
  arrangingDays: 7,
};
