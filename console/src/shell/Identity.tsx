import { UserRound } from "lucide-react";
import { useState } from "react";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { author } from "../ui/preferences";
import { useStore } from "../ui/store";

export function Identity() {
  return (
    <DialogButton className="quiet" dialog={(close) => <NameDialog onClose={close} />}>
      <UserRound /> <span className="clip">{useStore(author)}</span>
    </DialogButton>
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
