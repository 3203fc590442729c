import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle, SearchX, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError, hasCode } from "../api/errors";
import { plainly } from "./format";
import { Notice } from "./Notice";

export function Loading({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <div className="loading" role="status">
      <LoaderCircle className="spin" /> {children}
    </div>
  );
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Failure({ error }: { error: Error }) {
  const problems = (error instanceof ApiError ? error.problem.problems : undefined) ?? [];
  return (
    <Notice tone="bad">
      {problems.length === 0 ? plainly(error.message) : "The flow has problems:"}
      {problems.length > 0 && (
        <ul>
          {problems.map(({ line, path, message }, i) => (
            <li key={i}>
              {line > 0 ? `Line ${line}` : path}: {message}
            </li>
          ))}
        </ul>
      )}
    </Notice>
  );
}

interface LoadedProps<T> {
  query: Pick<UseQueryResult<T>, "data" | "error"> & { refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** What has been loaded stays on show while the server is away, but not once it is gone. */
export function Loaded<T>({ query: { data, error, refetch }, children }: LoadedProps<T>) {
  const gone = hasCode(error, "not-found");
  if (data !== undefined && !gone) return children(data);
  if (!error) return <Loading />;
  return (
    <Empty icon={gone ? SearchX : CircleAlert} title={gone ? "Not found" : "This could not be loaded"}>
      <p role="alert">{error.message}</p>
      {!gone && <button onClick={() => refetch()}>Try again</button>}
    </Empty>
  );
}
