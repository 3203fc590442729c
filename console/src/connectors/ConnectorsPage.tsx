import { useQuery } from "@tanstack/react-query";
import { ArrowDownToLine, ArrowUpFromLine, Send } from "lucide-react";
import { api } from "../api/client";
import { LARGEST_PAGE, REFRESH } from "../api/queries";
import { SendEventDialog } from "../events/SendEventDialog";
import { Badge } from "../ui/Badge";
import { DialogButton } from "../ui/DialogButton";
import { number, plainly, span } from "../ui/format";
import { Page, Panel } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { DeadLetters } from "./DeadLetters";
import { FailedRequests } from "./FailedRequests";
import { ParkedEvents } from "./ParkedEvents";

const ALL = { query: { limit: LARGEST_PAGE } };

/** A sink with no failure whose oldest event is older than this is not keeping up, or no node has it. */
const BEHIND_MILLIS = 60_000;

export function ConnectorsPage() {
  return (
    <Page
      title="Sources and sinks"
      actions={
        <DialogButton detached needs="worker" dialog={(close) => <SendEventDialog onClose={close} />}>
          <Send /> Send an event
        </DialogButton>
      }
    >
      <Panel title="Sources">
        <Sources />
      </Panel>
      <Panel title="Sinks">
        <Sinks />
      </Panel>
      <Panel title="Failed requests">
        <FailedRequests />
      </Panel>
    </Page>
  );
}

function Sources() {
  const sources = useQuery({
    queryKey: ["sources"],
    queryFn: () => api.get("/sources", ALL),
    refetchInterval: REFRESH.lists,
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
              { title: "Detail", kind: "main", cell: ({ detail }) => plainly(detail) },
              { title: "Accepted since start-up", kind: "number", cell: ({ accepted }) => number(accepted) },
              {
                title: "Dead letters",
                kind: "number",
                cell: ({ deadLetters }) =>
                  deadLetters === null ? <span className="muted">Not known</span> : number(deadLetters),
              },
              {
                title: "Actions",
                kind: "actions",
                cell: ({ name, deadLetters }) =>
                  deadLetters !== null && deadLetters > 0 && <DeadLetters source={name} waiting={deadLetters} />,
              },
            ]}
          />
        )
      }
    </Loaded>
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
                cell: ({ failure, lagMillis, parked }) =>
                  failure !== null ? (
                    <Badge tone="bad">Failing</Badge>
                  ) : parked > 0 ? (
                    <Badge tone="warn">Refuses some</Badge>
                  ) : lagMillis > BEHIND_MILLIS ? (
                    <Badge tone="warn">Behind</Badge>
                  ) : (
                    <Badge tone="good">Healthy</Badge>
                  ),
              },
              { title: "Last failure", kind: "main", cell: ({ failure }) => failure && plainly(failure) },
              { title: "To deliver", kind: "number", cell: ({ pending }) => number(pending) },
              { title: "Behind by", kind: "number", cell: ({ pending, lagMillis }) => pending > 0 && span(lagMillis) },
              { title: "Parked", kind: "number", cell: ({ parked }) => number(parked) },
              {
                title: "Actions",
                kind: "actions",
                cell: ({ name, parked }) => parked > 0 && <ParkedEvents sink={name} />,
              },
            ]}
          />
        )
      }
    </Loaded>
  );
}
