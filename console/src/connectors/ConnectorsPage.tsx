import { useQuery } from "@tanstack/react-query";
import { ArrowDownToLine, ArrowUpFromLine } from "lucide-react";
import { api } from "../api/client";
import { LARGEST_PAGE, REFRESH } from "../api/queries";
import { Badge } from "../ui/Badge";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { count, number, span } from "../ui/format";
import { Page, Panel } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { toast } from "../ui/Toasts";

const ALL = { query: { limit: LARGEST_PAGE } };

/** A sink with no failure whose oldest event is older than this is not keeping up, or no node has it. */
const BEHIND_MILLIS = 60_000;

export function ConnectorsPage() {
  return (
    <Page title="Sources and sinks">
      <Panel title="Sources">
        <Sources />
      </Panel>
      <Panel title="Sinks">
        <Sinks />
      </Panel>
    </Page>
  );
}

function Sources() {
  const sources = useQuery({
    queryKey: ["sources"],
    queryFn: () => api.get("/sources", ALL),
    refetchInterval: REFRESH.cheap,
  });
  return (
    <Loaded query={sources}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty icon={ArrowDownToLine} title="This node has no sources">
            <p>A source takes events from a broker. Sources are listed in the settings file.</p>
          </Empty>
        ) : (
          <Table
            rows={items}
            keyOf={({ name }) => name}
            columns={[
              { title: "Source", cell: ({ name }) => <strong>{name}</strong> },
              {
                title: "Health",
                cell: ({ healthy }) => <Badge tone={healthy ? "good" : "bad"}>{healthy ? "Healthy" : "Failing"}</Badge>,
              },
              { title: "Detail", kind: "main", cell: ({ detail }) => detail },
              { title: "Accepted", kind: "number", cell: ({ accepted }) => number(accepted) },
              { title: "Dead letters", kind: "number", cell: ({ deadLettered }) => number(deadLettered) },
              { title: "Replay", kind: "actions", cell: ({ name }) => <Replay name={name} /> },
            ]}
          />
        )
      }
    </Loaded>
  );
}

function Replay({ name }: { name: string }) {
  const replay = async () =>
    toast(`${count((await api.post("/sources/{name}/replay", { path: { name } })).replayed, "message")} replayed.`);
  return (
    <DialogButton
      needs="operator"
      dialog={(close) => (
        <ActionDialog title={`Replay the dead letters of ${name}?`} action="Replay" run={replay} onClose={close}>
          <p>
            They go back to the queue, and are taken in again. Those that are refused again return to the dead letters.
          </p>
        </ActionDialog>
      )}
    >
      Replay dead letters
    </DialogButton>
  );
}

function Sinks() {
  const sinks = useQuery({
    queryKey: ["sinks"],
    queryFn: () => api.get("/sinks", ALL),
    refetchInterval: REFRESH.cheap,
  });
  return (
    <Loaded query={sinks}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty icon={ArrowUpFromLine} title="There are no sinks">
            <p>A sink sends what happens in flows to a broker or a webhook. Sinks are listed in the settings file.</p>
          </Empty>
        ) : (
          <Table
            rows={items}
            keyOf={({ name }) => name}
            columns={[
              { title: "Sink", cell: ({ name }) => <strong>{name}</strong> },
              {
                title: "Health",
                cell: ({ failure, lagMillis }) =>
                  failure !== null ? (
                    <Badge tone="bad">Failing</Badge>
                  ) : lagMillis > BEHIND_MILLIS ? (
                    <Badge tone="warn">Behind</Badge>
                  ) : (
                    <Badge tone="good">Healthy</Badge>
                  ),
              },
              { title: "Last failure", kind: "main", cell: ({ failure }) => failure },
              { title: "To deliver", kind: "number", cell: ({ pending }) => number(pending) },
              { title: "Behind by", kind: "number", cell: ({ pending, lagMillis }) => pending > 0 && span(lagMillis) },
            ]}
          />
        )
      }
    </Loaded>
  );
}
