import { spawnSync } from "node:child_process";

/** The first of them that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  return names
    .map((name) => spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout.trim())
    .find(Boolean);
}
