import { api } from "../api/client";
import { flattened, overlap } from "../diagram/boxes";
import { layoutOf } from "../diagram/layout";
import type { FlowJson } from "../model/flow";
import { show, withValue } from "../model/json";
import { writeYaml } from "../model/yaml";

export const FILE_TYPES = ".yaml,.yml,.json,.kikwi,.bpmn,.dmn,.xml,.draft";

/** The server reads it, so that a file means the same here as on the command line. */
export async function readFlows(
  file: Blob,
  lanesAsCandidates = false,
): Promise<{ flow: FlowJson; flows: FlowJson[]; notes: string[] }> {
  const { flow, flows, notes } = await api.post("/import", { body: file, query: { lanesAsCandidates } });
  return { flow: flow as FlowJson, flows: flows as FlowJson[], notes };
}

/** Positions that were made for another editor's smaller shapes are of no use. */
export function withUsableLayout(flow: FlowJson): FlowJson {
  const boxes = flattened(layoutOf(flow)).filter(({ isFrame }) => !isFrame);
  const isCrowded = boxes.some((box, i) => boxes.slice(0, i).some((other) => overlap(box, other)));
  return isCrowded ? withValue(flow, ["layout"], undefined) : flow;
}

export function download(flow: FlowJson): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([writeYaml(flow)], { type: "application/yaml" }));
  link.download = `${show(flow.key)}.yaml`;
  link.click();
  URL.revokeObjectURL(link.href);
}
