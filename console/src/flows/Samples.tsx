import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Flow } from "../api/types";
import { at, isObject, itemsOf, textOf, type Json } from "../model/json";
import { useMay } from "../shell/session";
import { ActionButton } from "../ui/ActionButton";
import { count, list } from "../ui/format";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/Toasts";

/** With more flows than this, the server is not a new one. */
const MOST_FLOWS = 10;

/** Offers to start the instances that a flow lists in `metadata.samples`, until it has had one. */
export function SamplesOffer({ flows }: { flows: Flow[] }) {
  const mayStart = useMay("worker");
  const offers = useQuery({
    queryKey: ["samples", flows.map(({ key, version, state }) => [key, version, state])],
    queryFn: async () => (await Promise.all(flows.filter(({ state }) => state === "running").map(samplesOf))).flat(),
    enabled: mayStart && flows.length <= MOST_FLOWS,
  });
  const samples = offers.data ?? [];
  async function start() {
    await Promise.all(
      samples.map(({ flow, body }) => api.post("/flows/{key}/instances", { path: { key: flow.key }, body })),
    );
    toast(`${count(samples.length, "instance")} started.`);
  }
  if (samples.length === 0) return null;
  return (
    <Notice tone="info">
      <div className="row">
        <span>Nothing has run yet in {list([...new Set(samples.map(({ flow }) => flow.name ?? flow.key))])}.</span>
        <ActionButton needs="worker" run={start}>
          Start {count(samples.length, "sample instance")}
        </ActionButton>
      </div>
    </Notice>
  );
}

async function samplesOf(flow: Flow) {
  const { key, version } = flow;
  const { items } = await api.get("/instances", { query: { flow: key, limit: 1 } });
  if (items.length > 0) return [];
  const content = (await api.get("/flows/{key}/versions/{version}", { path: { key, version } })).flow as Json;
  return itemsOf(at(content, "metadata", "samples")).map((sample, index) => {
    const variables = at(sample, "variables");
    return {
      flow,
      // With an id of its own it starts once, whoever asks and however often.
      body: {
        id: `sample-${key}-${index + 1}`,
        businessKey: textOf(at(sample, "businessKey")),
        variables: isObject(variables) ? variables : {},
      },
    };
  });
}
