import { useQuery } from "@tanstack/react-query";
import { Gauge } from "lucide-react";
import { Link } from "react-router";
import { REFRESH } from "../api/queries";
import type { Throttle } from "../api/types";
import { Badge } from "../ui/Badge";
import { DialogButton } from "../ui/DialogButton";
import { count, number } from "../ui/format";
import { links } from "../ui/links";
import { Page, Panel } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { Time } from "../ui/Time";
import { LiftDialog, LimitDialog } from "./LimitDialog";
import { throttlesQuery } from "./queries";

/** The server counts the waiting tasks one by one, so past this many it is asked less often. */
const MANY_WAITING = 10_000;

export function ThrottlesPage() {
  const throttles = useQuery({
    ...throttlesQuery,
    refetchInterval: ({ state }) =>
      state.data?.some(({ waiting }) => waiting > MANY_WAITING) ? REFRESH.lists : REFRESH.cheap,
  });
  const taken = throttles.data?.filter(({ setAt }) => setAt !== null).map(({ name }) => name);
  return (
    <Page
      title="Throttles"
      actions={
        <DialogButton
          needs="operator"
          className="primary"
          dialog={(close) => <LimitDialog taken={taken} onClose={close} />}
        >
          New throttle
        </DialogButton>
      }
    >
      <Loaded query={throttles}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Gauge} title="There are no throttles">
              <p>
                A throttle limits how fast the steps that name it run, or how many run at once, in all flows together.
              </p>
            </Empty>
          ) : (
            all.map((throttle) => <ThrottlePanel key={throttle.name} throttle={throttle} />)
          )
        }
      </Loaded>
    </Page>
  );
}

function ThrottlePanel({ throttle }: { throttle: Throttle }) {
  const { name, rate, concurrent, setAt, setBy, running, waiting, nextAt, queues } = throttle;
  const limits = [rate, concurrent === null ? null : `${number(concurrent)} at once`].filter((limit) => limit !== null);
  return (
    <Panel
      title={name}
      actions={
        <>
          <Standing throttle={throttle} />
          <DialogButton
            needs="operator"
            detached
            dialog={(close) => <LimitDialog throttle={throttle} onClose={close} />}
          >
            {setAt === null ? "Set a limit" : "Change"}
          </DialogButton>
          {setAt !== null && (
            <DialogButton
              needs="operator"
              detached
              dialog={(close) => <LiftDialog throttle={throttle} onClose={close} />}
            >
              Lift…
            </DialogButton>
          )}
        </>
      }
    >
      <p>
        {setAt === null ? (
          "Nobody has set it, so it holds nothing back."
        ) : (
          <>
            Allows <strong>{limits.join(" and ")}</strong>.{" "}
            <span className="muted">
              Set <Time value={setAt} />
              {setBy !== null && ` by ${setBy}`}.
            </span>
          </>
        )}
      </p>
      <p>
        {count(running, "attempt")} running, {count(waiting, "task")} waiting.
        {waiting > 0 && nextAt !== null && (
          <>
            {" "}
            The next may begin <Time value={nextAt} />.
          </>
        )}
      </p>
      {queues.length > 0 && (
        <Table
          rows={queues}
          keyOf={({ flow, handler, topic, priority }) => JSON.stringify([flow, handler, topic, priority])}
          columns={[
            { title: "Flow", cell: ({ flow }) => <Link to={links.flow(flow)}>{flow}</Link> },
            {
              title: "Work",
              kind: "main",
              cell: ({ handler, topic }) =>
                handler !== null ? `The handler ${handler}` : topic !== null ? `The topic ${topic}` : "HTTP requests",
            },
            { title: "Priority", kind: "number", cell: ({ priority }) => number(priority) },
            { title: "Waiting", kind: "number", cell: (queue) => number(queue.waiting) },
            { title: "Oldest due", cell: ({ since }) => <Time value={since} /> },
          ]}
        />
      )}
    </Panel>
  );
}

function Standing({ throttle: { setAt, concurrent, running, nextAt } }: { throttle: Throttle }) {
  if (setAt === null) return <Badge tone="warn">Not set</Badge>;
  if (concurrent === 0) return <Badge tone="bad">Closed</Badge>;
  return nextAt !== null || (concurrent !== null && running >= concurrent) ? (
    <Badge tone="warn">At its limit</Badge>
  ) : (
    <Badge tone="good">Has room</Badge>
  );
}
