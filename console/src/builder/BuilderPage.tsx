import { Lock } from "lucide-react";
import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useEffect, useEffectEvent } from "react";
import { useSearchParams } from "react-router";
import { useFlowPage } from "../flows/FlowFrame";
import { useMay } from "../shell/session";
import { Notice } from "../ui/Notice";
import { Empty, Loaded } from "../ui/States";
import { Canvas } from "./Canvas";
import type { DraftSession } from "./DraftSession";
import { Inspector } from "./Inspector";
import { Palette } from "./Palette";
import { openSession } from "./sessions";
import { SetAsideList } from "./SetAsideList";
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
  const editor = useEditor(session);
  const { state, only } = editor;
  const [params, setParams] = useSearchParams();
  const panel: SidePanel = params.has("yaml") ? "yaml" : "form";
  const show = (side: SidePanel, step = only) =>
    setParams({ ...(step === undefined ? {} : { step }), ...(side === "yaml" ? { yaml: "" } : {}) }, { replace: true });
  const showStep = useEffectEvent((step: string | undefined) => show(panel, step));

  useShortcuts(editor);
  useEffect(() => showStep(only), [only]);
  useEffect(() => session.refresh(), [session, live.draftNews]);

  return (
    <div className="builder">
      <Toolbar editor={editor} editors={live.editors} isPublished={flow !== null} panel={panel} onPanel={show} />
      <Palette onAdd={(part) => editor.add(part)} />
      <div className="canvas">
        {state.saved.stale && (
          <Notice tone="warn">
            A version was published from elsewhere after this draft began. Publishing shows what the draft would undo.
          </Notice>
        )}
        {state.typed && panel !== "yaml" && <Notice tone="warn">The YAML view has text that is not saved yet.</Notice>}
        <Canvas editor={editor} />
        <SetAsideList session={session} flow={state.flow} items={state.setAside} />
      </div>
      {panel === "yaml" ? <YamlView editor={editor} /> : <Inspector editor={editor} version={flow?.version} />}
    </div>
  );
}
