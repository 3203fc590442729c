import { Lock } from "lucide-react";
import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useEffect, useEffectEvent, useState } from "react";
import { useSearchParams } from "react-router";
import { outage } from "../api/client";
import { useFlowPage } from "../flows/FlowFrame";
import { useMay } from "../shell/session";
import { Notice } from "../ui/Notice";
import { Empty, Loaded } from "../ui/States";
import { useStore } from "../ui/store";
import { Canvas } from "./Canvas";
import { Cards } from "./Cards";
import { Inspector } from "./Inspector";
import { Palette } from "./Palette";
import type { DraftSession } from "./session/DraftSession";
import { openSession } from "./sessions";
import { Toolbar, type SidePanel } from "./Toolbar";
import { useEditor } from "./useEditor";
import { useShortcuts } from "./useShortcuts";
import { YamlView } from "./YamlView";

export function BuilderPage() {
  const { key } = useFlowPage();
  const session = useQuery({ queryKey: ["session", key], queryFn: () => openSession(key), gcTime: 0 });
  if (!useMay("editor")) {
    return (
      <Empty icon={Lock} title="The builder needs the role editor">
        <p>The overview and the versions show the flow.</p>
      </Empty>
    );
  }
  return (
    <Loaded query={session}>
      {(opened) => (
        <ReactFlowProvider>
          <Builder session={opened} />
        </ReactFlowProvider>
      )}
    </Loaded>
  );
}

function Builder({ session }: { session: DraftSession }) {
  const { flow, live } = useFlowPage();
  const [params, setParams] = useSearchParams();
  const [panel, setPanel] = useState<SidePanel>(params.has("yaml") ? "yaml" : "form");
  const editor = useEditor(session, () => setPanel("form"));
  const { state, only } = editor;
  const isYamlRefused = useStore(session.yaml.state)?.status === "refused";
  const isAway = useStore(outage) !== undefined;
  const showInAddress = useEffectEvent(() =>
    setParams(
      { ...(only === undefined ? {} : { step: only }), ...(panel === "yaml" ? { yaml: "" } : {}) },
      { replace: true },
    ),
  );

  useShortcuts(editor);
  useEffect(() => showInAddress(), [only, panel]);
  useEffect(() => session.refresh(), [session, live.draftNews]);

  return (
    <div className="builder">
      <Toolbar editor={editor} editors={live.editors} isPublished={flow !== null} panel={panel} onPanel={setPanel} />
      <Palette onAdd={(part) => editor.add(part)} />
      <div className="canvas">
        {state.saved.draft.stale && (
          <Notice tone="warn">
            A version was published from elsewhere after this draft began. Publishing shows what the draft would undo.
          </Notice>
        )}
        {isYamlRefused && panel !== "yaml" && (
          <Notice tone="warn">The YAML view has text that is not saved yet.</Notice>
        )}
        <Canvas editor={editor} />
        {isAway && (
          <p className="canvas-note">Your edits here are kept in this tab, and saved when the connection is back.</p>
        )}
        <Cards editor={editor} />
      </div>
      {panel === "yaml" ? <YamlView editor={editor} /> : <Inspector editor={editor} version={flow?.version} />}
    </div>
  );
}
