import "@fontsource-variable/inter";
import "@xyflow/react/dist/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { Compass } from "lucide-react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter, Link, RouterProvider } from "react-router";
import { queryClient } from "./api/queries";
import { ConnectorsPage } from "./connectors/ConnectorsPage";
import { KeptEventsPage } from "./events/KeptEventsPage";
import { FlowFrame } from "./flows/FlowFrame";
import { FlowsPage } from "./flows/FlowsPage";
import { OverviewPage } from "./flows/OverviewPage";
import { VersionsPage } from "./flows/VersionsPage";
import { IncidentsPage } from "./incidents/IncidentsPage";
import { InstancePage } from "./instances/InstancePage";
import { InstancesPage } from "./instances/InstancesPage";
import { BatchesPage } from "./repair/BatchesPage";
import { returnFromProvider } from "./shell/provider";
import { ROOT_PATH } from "./shell/root";
import { Crash, Shell } from "./shell/Shell";
import "./styles/index.css";
import { TasksPage } from "./tasks/TasksPage";
import { ThrottlesPage } from "./throttles/ThrottlesPage";
import { Empty, Loading } from "./ui/States";

const notFound = (
  <Empty icon={Compass} title="There is no such page">
    <title>Not found · Sluice</title>
    <Link to="/">Go to the flows</Link>
  </Empty>
);

const pages = [
  { index: true, Component: FlowsPage },
  {
    path: "flows/:key",
    Component: FlowFrame,
    children: [
      { index: true, Component: OverviewPage },
      { path: "builder", lazy: async () => ({ Component: (await import("./builder/BuilderPage")).BuilderPage }) },
      { path: "versions", Component: VersionsPage },
      { path: "events", Component: KeptEventsPage },
    ],
  },
  { path: "instances", Component: InstancesPage },
  { path: "instance", Component: InstancePage },
  { path: "batches", Component: BatchesPage },
  { path: "incidents", Component: IncidentsPage },
  { path: "tasks", Component: TasksPage },
  { path: "throttles", Component: ThrottlesPage },
  { path: "connectors", Component: ConnectorsPage },
  { path: "*", element: notFound },
];

returnFromProvider();
const router = createBrowserRouter(
  [{ Component: Shell, hydrateFallbackElement: <Loading />, children: [{ ErrorBoundary: Crash, children: pages }] }],
  { basename: ROOT_PATH + "/" },
);

createRoot(document.getElementById("root") ?? document.body).render(
  <QueryClientProvider client={queryClient}>
    {"rawJSON" in JSON ? (
      <RouterProvider router={router} />
    ) : (
      <Empty icon={Compass} title="This browser is too old">
        <p>It would change the digits of long numbers. Use Chrome 117, Firefox 135, Safari 18.4 or a later one.</p>
      </Empty>
    )}
  </QueryClientProvider>,
);
