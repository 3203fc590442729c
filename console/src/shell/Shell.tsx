import { useQuery } from "@tanstack/react-query";
import { CircleAlert, CloudOff, Lock, Moon, Sun } from "lucide-react";
import { useEffect, useLayoutEffect, useRef } from "react";
import { Link, Navigate, Outlet, useLocation, useRouteError } from "react-router";
import { api, isSignedOut, outage } from "../api/client";
import { refreshViews } from "../api/queries";
import { DetachedDialog } from "../ui/DetachedDialog";
import { IconButton } from "../ui/IconButton";
import { theme } from "../ui/preferences";
import { Empty, Loaded } from "../ui/States";
import { useStore } from "../ui/store";
import { Toasts } from "../ui/Toasts";
import { ignoreStrayClicks } from "./doubleClicks";
import { keepFocus } from "./focus";
import { Identity } from "./Identity";
import { sessionQuery, useMay } from "./session";
import { SignIn } from "./SignIn";
import logo from "../logo.svg";

const PROBE_MILLIS = 2_000;

const SECTIONS = [
  ["Flows", "/", /^\/(flows\/|$)/],
  ["Instances", "/instances", /^\/(instances?|batches)$/],
  ["Incidents", "/incidents", /^\/incidents$/],
  ["Tasks", "/tasks", /^\/tasks$/],
  ["Throttles", "/throttles", /^\/throttles$/],
  ["Sources and sinks", "/connectors", /^\/connectors$/],
] as const;

export function Shell() {
  const { pathname } = useLocation();
  const scheme = useStore(theme);
  const other = scheme === "dark" ? "light" : "dark";
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = scheme;
  }, [scheme]);
  useEffect(ignoreStrayClicks, []);
  useEffect(keepFocus, []);
  const main = useRef<HTMLElement>(null);
  const session = useQuery(sessionQuery);
  const [readsFlows, answers] = [useMay("viewer"), useMay("assignee")];
  if (useStore(isSignedOut)) return <SignIn />;
  return (
    <>
      <header className="top">
        <button className="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <Link to="/" className="brand">
          <img src={logo} alt="" /> Sluice
        </Link>
        <nav aria-label="Sections">
          {SECTIONS.filter(([, to]) => readsFlows || (answers && to === "/tasks")).map(([title, to, pattern]) => (
            <Link key={to} to={to} aria-current={pattern.test(pathname) ? "page" : undefined}>
              {title}
            </Link>
          ))}
        </nav>
        <Identity />
        <IconButton
          icon={other === "dark" ? Moon : Sun}
          label={`Use the ${other} theme`}
          onClick={() => theme.set(other)}
        />
      </header>
      <Outage />
      <main ref={main} tabIndex={-1}>
        <Loaded query={session}>
          {() =>
            readsFlows ? (
              <Outlet />
            ) : !answers ? (
              <NoRole />
            ) : pathname === "/" ? (
              <Navigate to="/tasks" replace />
            ) : (
              <Outlet />
            )
          }
        </Loaded>
      </main>
      <DetachedDialog />
      <Toasts />
    </>
  );
}

function NoRole() {
  return (
    <Empty icon={Lock} title="You have no access yet">
      <title>No access · Sluice</title>
      <p>You are signed in, but have no role here. Ask an admin for one.</p>
    </Empty>
  );
}

function Outage() {
  const reason = useStore(outage);
  const isAway = reason !== undefined;
  useEffect(() => {
    if (!isAway) return;
    const probe = setInterval(() => void api.get("/session", {}).catch(() => undefined), PROBE_MILLIS);
    return () => {
      clearInterval(probe);
      refreshViews();
    };
  }, [isAway]);
  return (
    isAway && (
      <div className="outage" role="alert">
        <CloudOff /> {reason}. What you see may be out of date.
      </div>
    )
  );
}

export function Crash() {
  const error = useRouteError();
  return (
    <Empty icon={CircleAlert} title="This page has failed">
      <p role="alert">{error instanceof Error ? error.message : "The cause is not known."}</p>
      <button onClick={() => location.reload()}>Reload</button>
    </Empty>
  );
}
