import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { useMay } from "../shell/session";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { count, number, plainly } from "../ui/format";
import { Loaded } from "../ui/States";
import { toast } from "../ui/Toasts";

/** As many as the server gives of each body. */
const SHOWN_BYTES = 2_000;

interface Props {
  source: string;
  waiting: number;
}

export function DeadLetters(props: Props) {
  return (
    <DialogButton detached dialog={(close) => <DeadLettersDialog {...props} onClose={close} />}>
      Show dead letters
    </DialogButton>
  );
}

function DeadLettersDialog({ source: name, waiting, onClose }: Props & { onClose: () => void }) {
  const letters = useQuery({
    queryKey: ["dead letters", name],
    queryFn: () => api.get("/sources/{name}/dead-letters", { path: { name } }),
    gcTime: 0,
  });
  async function replay() {
    const { replayed } = await api.post("/sources/{name}/replay", { path: { name } });
    toast(`${count(replayed, "message")} replayed.`);
  }
  return (
    <ActionDialog
      wide
      title={`Dead letters of ${name}`}
      action="Replay them all"
      obstacle={useMay("operator") ? undefined : "Replaying them needs the role operator."}
      run={replay}
      onClose={onClose}
    >
      <p>A replay puts them back in the queue. Those that are refused again return here.</p>
      <Loaded query={letters}>
        {({ items }) => (
          <>
            {items.length < waiting && (
              <p className="muted">
                These are the oldest {number(items.length)} of {number(waiting)}.
              </p>
            )}
            <ol className="refused" tabIndex={0} aria-label="Dead letters">
              {items.map(({ id, reason, body, bytes }, i) => (
                <li key={i}>
                  <p className="problem">{plainly(reason)}</p>
                  <code className="value">{body}</code>
                  <p className="hint">
                    {bytes > SHOWN_BYTES && "The start of "}
                    {count(bytes, "byte")}
                    {id !== null && `, with the id ${id}`}
                  </p>
                </li>
              ))}
            </ol>
          </>
        )}
      </Loaded>
    </ActionDialog>
  );
}
