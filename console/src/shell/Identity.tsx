import { useQuery } from "@tanstack/react-query";
import { LogOut, UserRound } from "lucide-react";
import { useState } from "react";
import { detach } from "../ui/DetachedDialog";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { IconButton } from "../ui/IconButton";
import { author } from "../ui/preferences";
import { useAction } from "../ui/useAction";
import { sessionQuery, useName } from "./session";
import { signOut, wouldLoseEdits } from "./signOut";

export function Identity() {
  const access = useQuery(sessionQuery).data;
  const name = useName();
  const signingOut = useAction(async () => {
    if (await wouldLoseEdits()) detach((close) => <SignOutDialog onClose={close} />);
    else await signOut();
  });
  if (access?.name) {
    return (
      <>
        <span className="actions muted" title={`Roles: ${access.roles.join(", ")}`}>
          <UserRound /> <span className="clip">{name}</span>
        </span>
        <IconButton icon={LogOut} label="Sign out" onClick={signingOut.start} />
      </>
    );
  }
  return (
    <DialogButton className="quiet" dialog={(close) => <NameDialog onClose={close} />}>
      <UserRound /> <span className="clip">{name}</span>
    </DialogButton>
  );
}

function SignOutDialog({ onClose }: { onClose: () => void }) {
  return (
    <ActionDialog title="Sign out?" action="Drop the edits and sign out" danger run={signOut} onClose={onClose}>
      <p>Some of your edits in the builder are not saved. Signing out drops them.</p>
    </ActionDialog>
  );
}

function NameDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState(author.get());
  return (
    <ActionDialog
      title="Your name"
      action="Save"
      run={() => Promise.resolve(author.set(name.trim()))}
      onClose={onClose}
    >
      <label className="field">
        <span className="label">Name</span>
        <input
          required
          pattern=".*\S.*"
          maxLength={100}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <span className="hint">Other editors see it, and it is recorded with what you change and claim.</span>
      </label>
    </ActionDialog>
  );
}
