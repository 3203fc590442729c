import {
  Check,
  CloudOff,
  Download,
  LoaderCircle,
  Network,
  Redo2,
  RotateCcw,
  TriangleAlert,
  Undo2,
  Upload,
} from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, outage } from "../api/client";
import type { FlowJson } from "../model/flow";
import { draftSource } from "../publish/sources";
import { PublishDialog } from "../publish/PublishDialog";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { count, list } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Segments } from "../ui/Segments";
import { useStore } from "../ui/store";
import type { DraftState } from "./DraftSession";
import { FileField } from "./FileField";
import { download } from "./files";
import { Presence } from "./Presence";
import { forgetSession } from "./sessions";
import type { Editor } from "./useEditor";

export type SidePanel = "form" | "yaml";

const PANELS = [
  ["form", "Form"],
  ["yaml", "YAML"],
] as const;

interface Props {
  editor: Editor;
  editors: string[];
  isPublished: boolean;
  panel: SidePanel;
  onPanel: (panel: SidePanel) => void;
}

export function Toolbar({ editor, editors, isPublished, panel, onPanel }: Props) {
  const { state, problems } = editor;
  const { key } = state.saved;
  return (
    <div className="toolbar">
      <IconButton
        icon={Undo2}
        label="Undo"
        disabled={state.undoable.length === 0}
        onClick={() => editor.takeBack("undo")}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        disabled={state.redoable.length === 0}
        onClick={() => editor.takeBack("redo")}
      />
      <hr />
      <button className="quiet" onClick={() => editor.tidy()}>
        <Network /> Tidy up
      </button>
      <DialogButton className="quiet" dialog={(close) => <ImportDialog editor={editor} onClose={close} />}>
        <Upload /> Import
      </DialogButton>
      <button className="quiet" onClick={() => download(state.flow)}>
        <Download /> Export
      </button>
      <DialogButton
        className="quiet"
        dialog={(close) => <DiscardDialog editor={editor} isPublished={isPublished} onClose={close} />}
      >
        <RotateCcw /> Discard
      </DialogButton>
      <span className="spacer" />
      <SaveState state={state} />
      {problems.length > 0 && (
        <button
          className="quiet problem"
          onClick={() => {
            editor.select([]);
            onPanel("form");
          }}
        >
          <TriangleAlert /> {count(problems.length, "problem")}
        </button>
      )}
      <Presence flowKey={key} editors={editors} />
      <Segments label="Side panel" options={PANELS} value={panel} onChange={onPanel} />
      <DialogButton
        className="primary"
        dialog={(close) => (
          <PublishDialog source={draftSource(key)} isWaiting={state.queue.length > 0} onClose={close} />
        )}
      >
        Publish…
      </DialogButton>
    </div>
  );
}

function SaveState({ state: { queue, setAside, typed } }: { state: DraftState }) {
  const isAway = useStore(outage) !== undefined;
  const [Icon, text] =
    queue.length > 0
      ? isAway
        ? [CloudOff, `${count(queue.length, "edit")} waiting`]
        : [LoaderCircle, "Saving…"]
      : setAside.length > 0 || typed
        ? [TriangleAlert, "Not all saved"]
        : [Check, "Saved"];
  return (
    <span className="save-state" role="status">
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} /> {text}
    </span>
  );
}

function ImportDialog({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const [imported, setImported] = useState<FlowJson>();
  const replace = () => {
    if (!imported) throw new Error("Choose a file that can be read.");
    editor.session.change(({ key }) => ({ ...imported, key }));
    editor.reveal([]);
    return Promise.resolve();
  };
  return (
    <ActionDialog title="Import a file" action="Replace the draft" run={replace} onClose={onClose}>
      <p>The file takes the place of the draft. You can undo that, and nothing that runs changes until you publish.</p>
      <FileField label="File" onRead={setImported} />
    </ActionDialog>
  );
}

function DiscardDialog({
  editor,
  isPublished,
  onClose,
}: {
  editor: Editor;
  isPublished: boolean;
  onClose: () => void;
}) {
  const navigate = useNavigate();
  // What the dialog names is what is discarded: after a later edit, the server refuses.
  const [{ key, revision, authors }] = useState(editor.state.saved);
  async function discard() {
    await api.delete("/flows/{key}/draft", { path: { key }, query: { revision } });
    if (isPublished) return editor.session.refresh();
    forgetSession(key);
    await navigate("/");
  }
  return (
    <ActionDialog title="Discard the draft?" action="Discard" danger run={discard} onClose={onClose}>
      <p>
        {isPublished
          ? "The draft goes back to the current version."
          : "This flow has never been published, so it is removed."}{" "}
        {authors.length > 0 && `The unpublished edits of ${list(authors)} are lost.`}
      </p>
    </ActionDialog>
  );
}
