/** How many lines of the timeline, and how many seats and waiting tasks, a request's page shows at first, adds, and stops at. */
export const extentSteps = {
  lines: { first: 30, more: 60, most: 3000 },
  places: { first: 12, more: 96, most: 3000 },
};
