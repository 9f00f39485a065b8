/** For a variable that has no label: `costCentre` and `cost_centre` read "Cost centre". */
export function labelFor(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])(?=[a-z])/g, (_, last, first) => `${last} ${first.toLowerCase()}`)
    .replace(/_+/g, " ")
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1) || name;
}
