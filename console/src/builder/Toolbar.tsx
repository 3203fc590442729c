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
import { PublishDialog, type Unsaved } from "../publish/PublishDialog";
import { ActionDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/DialogButton";
import { count, list } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Segments } from "../ui/Segments";
import { useStore } from "../ui/store";
import { FileField } from "./FileField";
import { download } from "./files";
import { Presence } from "./Presence";
import { forgetSession } from "./sessions";
import { isSaving, leftOut } from "./unsaved";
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
  const { key, state, problems } = editor;
  const typed = useStore(editor.session.yaml.state);
  const unsaved = { isSaving: isSaving(state, typed), leftOut: leftOut(state, typed) };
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
      <button className="quiet" onClick={() => download(editor.flow)}>
        <Download /> Export
      </button>
      <DialogButton
        className="quiet"
        dialog={(close) => <DiscardDialog editor={editor} isPublished={isPublished} onClose={close} />}
      >
        <RotateCcw /> Discard
      </DialogButton>
      <span className="spacer" />
      <SaveState {...unsaved} edits={state.queue.length + (typed?.status === "unread" ? 1 : 0)} />
      {problems.length > 0 && (
        <button className="quiet problem" onClick={() => editor.show([])}>
          <TriangleAlert /> {count(problems.length, "problem")}
        </button>
      )}
      <Presence flowKey={key} editors={editors} />
      <Segments label="Side panel" options={PANELS} value={panel} onChange={onPanel} />
      <DialogButton
        className="primary"
        dialog={(close) => (
          <PublishDialog source={draftSource(key)} unsaved={unsaved} onShow={editor.show} onClose={close} />
        )}
      >
        Publish…
      </DialogButton>
    </div>
  );
}

function SaveState({ isSaving, leftOut, edits }: Unsaved & { edits: number }) {
  const isAway = useStore(outage) !== undefined;
  const [Icon, text] = isSaving
    ? isAway
      ? [CloudOff, `${count(edits, "edit")} waiting`]
      : [LoaderCircle, "Saving…"]
    : leftOut.length > 0
      ? [TriangleAlert, "Not all saved"]
      : [Check, "Saved"];
  return (
    <span className={Icon === TriangleAlert ? "save-state warn" : "save-state"} role="status">
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} /> {text}
    </span>
  );
}

function ImportDialog({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const [imported, setImported] = useState<FlowJson>();
  const replace = () => {
    if (!imported) throw new Error("Choose a file that can be read.");
    editor.replace(imported);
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
  const [{ key, revision, authors }] = useState(editor.state.saved.draft);
  async function discard() {
    await api.delete("/flows/{key}/draft", { path: { key }, query: { revision } });
    forgetSession(key);
    if (!isPublished) await navigate("/");
  }
  return (
    <ActionDialog title="Discard the draft?" action="Discard" danger run={discard} onClose={onClose}>
      <p>
        {isPublished
          ? "The draft goes back to the current version."
          : "This flow has never been published, so it is removed."}{" "}
        {authors.length > 0 && `The unpublished edits of ${list(authors)} are lost.`}{" "}
        {editor.session.unsaved && "What you have not saved is dropped too."}
      </p>
    </ActionDialog>
  );
}
