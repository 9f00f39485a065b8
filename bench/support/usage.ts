// What Linux says of a process, so that every side is measured in the same way. proc(5) numbers the fields.
import { readFileSync } from "node:fs";

const msPerTick = 10;

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");

function statField(pid: number): (field: number) => number {
  const text = read(pid, "stat");
  // The second field is a name, which may hold spaces.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return (field) => Number(fields[field - 3]);
}

export const parentOf = (pid: number) => statField(pid)(4);

/** User and system time, with that of children which have ended. */
export function cpuMs(pid: number): number {
  const field = statField(pid);
  return (field(14) + field(15) + field(16) + field(17)) * msPerTick;
}

/** With the children that still run. */
export function familyCpuMs(pid: number): number {
  const children = read(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);
  let total = 0;
  for (const child of children) {
    try {
      total += cpuMs(child);
    } catch (error) {
      // It has just ended, and so counts in its parent.
      if (!["ENOENT", "ESRCH"].includes(String((error as NodeJS.ErrnoException).code))) throw error;
    }
  }
  return total + cpuMs(pid);
}

export const residentMegabytes = (pid: number) => Number(/VmRSS:\s+(\d+)/.exec(read(pid, "status"))?.[1]) / 1024;
